import { useEffect, useState } from "react";
import { useChat } from "../../chat/chat-context.ts";
import type { AppRow } from "../../thread/rows.ts";
import { AppSession } from "./app-session.ts";
import { AppShell } from "./app-shell.tsx";

/** An app in the transcript. */
export function AppCard({ row }: { row: AppRow }) {
  const chat = useChat();
  const { id, toolCallId, phase, args, earlier, serverId, serverTitle, title } = row;
  const [{ session, thread }] = useState(() => ({ session: new AppSession(chat, id), thread: chat.thread }));
  const abandoned = !row.opened && (phase === "failed" || phase === "stopped");

  useEffect(() => {
    if (row.live) session.wasLive = true;
  }, [session, row.live]);
  useEffect(() => session.setCall({ toolCallId, phase, args, earlier }), [session, toolCallId, phase, args, earlier]);
  useEffect(() => {
    if (!abandoned) return;
    void session.close();
    // With `reuseView`, a later call may open the same view after all.
    return () => void session.restart();
  }, [session, abandoned]);

  return <AppShell {...{ session, thread, serverId, serverTitle, title }} hidden={abandoned} />;
}
