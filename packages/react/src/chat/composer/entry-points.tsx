import type { EntryPoint } from "@oriel/runtime/wire";
import { memo, useEffect, useState } from "react";
import { useStore } from "../../core/use-store.ts";
import { useChat } from "../chat-context.ts";
import { useOnDemand } from "../use-on-demand.ts";

const loadMenu = () => import("./entry-menu.tsx");

/** The apps that open without a prompt. Shows nothing when no server offers one. */
export const EntryPoints = memo(function EntryPoints() {
  const chat = useChat();
  const [entries, setEntries] = useState<readonly EntryPoint[]>([]);
  const connectedTo = useStore(
    chat.state,
    ({ threadId, phase, problem }) => phase !== "loading" && !problem && threadId,
  );
  // A server that answers late brings its entry points.
  const away = useStore(chat.servers, ({ servers = [] }) => servers.filter(({ status }) => status !== "ready").length);
  useEffect(() => {
    if (!connectedTo) return;
    let current = true;
    // The transcript says so when the runtime is out of reach.
    chat.entryPoints().then(
      (found) => current && setEntries(found),
      () => {},
    );
    return () => {
      current = false;
    };
  }, [chat, connectedTo, away]);
  const { code } = useOnDemand(loadMenu, entries.length > 0);
  return code && entries.length > 0 ? <code.EntryMenu entries={entries} /> : null;
});
