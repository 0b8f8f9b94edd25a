import { useOrielChat, useServers } from "@oriel/react";
import type { ServerSummary } from "@oriel/runtime/wire";
import * as Menu from "@radix-ui/react-dropdown-menu";
import { AppWindow, LayoutGrid } from "lucide-react";
import { useEffect, useState } from "react";
import { openAppMessage } from "../../model/prompts.ts";
import { api, RUNTIME_URL } from "../api.ts";
import { ArgumentsDialog } from "./arguments-dialog.tsx";
import { type AppTool, fieldsOf } from "./tool-arguments.ts";

function ServerApps({ server, onPick }: { server: ServerSummary; onPick(tool: AppTool): void }) {
  const apps = server.tools.filter((tool) => tool.hasView);
  return (
    <Menu.Group>
      <Menu.Label className="menu-label">{server.title}</Menu.Label>
      {server.status === "ready" ? (
        apps.map((tool) => (
          <Menu.Item key={tool.name} className="menu-item" title={tool.description} onSelect={() => onPick(tool)}>
            <AppWindow /> {tool.title}
          </Menu.Item>
        ))
      ) : (
        <p className="menu-note">
          {server.status === "signed-out" ? "It needs a sign-in first." : (server.reason ?? "Connecting…")}
        </p>
      )}
      {server.status === "ready" && apps.length === 0 && <p className="menu-note">None of its tools has an app.</p>}
    </Menu.Group>
  );
}

/** Reads the servers' tools again whenever their status changes, since one may answer late. */
function AllApps({ threadId, onPick }: { threadId: string; onPick(tool: AppTool): void }) {
  const { servers, error } = useServers();
  const [listing, setListing] = useState<{ servers?: ServerSummary[]; note?: string }>({ note: "Loading…" });
  useEffect(() => {
    if (!servers && !error) return;
    let isCurrent = true;
    api<ServerSummary[]>(`${RUNTIME_URL}/servers?${new URLSearchParams({ threadId })}`).then(
      (found) => isCurrent && setListing({ servers: found }),
      (failure: Error) => isCurrent && setListing({ note: failure.message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [threadId, servers, error]);
  if (listing.note) return <p className="menu-note">{listing.note}</p>;
  return listing.servers?.map((server) => <ServerApps key={server.serverId} server={server} onPick={onPick} />);
}

/** Opens any attached server's app. It asks the model to, so the call takes the same path as any other. */
export function AppsMenu() {
  const { threadId = "", isRunning, send } = useOrielChat();
  const [asking, setAsking] = useState<AppTool>();

  const open = (tool: AppTool, args = {}) => send(openAppMessage(tool.name, args));
  const pick = (tool: AppTool) => (fieldsOf(tool).some((field) => field.required) ? setAsking(tool) : open(tool));

  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger className="button quiet" aria-label="Apps" title="Apps" disabled={isRunning}>
          <LayoutGrid /> <span className="roomy-only">Apps</span>
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
            <AllApps threadId={threadId} onPick={pick} />
            <Menu.Separator className="menu-separator" />
            <p className="menu-note">
              Attach your own: <code>npm start -- --server id=URL</code>
            </p>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      {asking && (
        <ArgumentsDialog tool={asking} onSubmit={(args) => open(asking, args)} onClose={() => setAsking(undefined)} />
      )}
    </>
  );
}
