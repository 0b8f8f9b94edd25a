import { useCallback, useEffect, useMemo, useRef, useState, useSyncExternalStore } from "react";
import { asError } from "../../client/over-mcp.ts";
import { useConnection, useHost } from "../../react/context.tsx";
import type { Outcome } from "../../react/hooks.ts";
import { Mirror } from "../consumer/mirror.ts";
import type { StateNode } from "../consumer/protocol.ts";
import type { Transport } from "../consumer/transport.ts";
import type { WatchOptions } from "../projection/watch-projection.ts";
import type { LiveStatus } from "../wire.ts";
import { shareWithModel } from "./model-context.ts";
import { overSocket, overTools, overTransport, type Source } from "./sources.ts";

export interface UseLiveStateOptions {
  /** Names the provider, where the server has several. */
  app?: string;
  /** Reaches a provider with no server, such as one in this frame. It is read once. */
  transport?: Transport;
  /** Follows the tree over the WebSocket that the server's `direct` names. */
  direct?: boolean;
  /** `false` tells the model nothing. */
  projection?: Omit<WatchOptions, "onError"> | false;
}

export interface LiveState {
  /** The tree as plain data, which is copied anew after each change. For a large tree, read `mirror`. */
  readonly tree: StateNode | undefined;
  mirror: Mirror;
  status: LiveStatus;
  /** Resolves to the outcome, and never rejects. */
  invoke(path: string, action: string, params?: Record<string, unknown>): Promise<Outcome<unknown>>;
}

const CONNECTING: LiveStatus = { state: "connecting" };
const EMPTY = /* @__PURE__ */ new Mirror();

/** Mirrors a provider's tree in a view, and keeps the model told of it. Call it once in a view. */
export function useLiveState({ app, transport, direct, projection = {} }: UseLiveStateOptions = {}): LiveState {
  const connection = useConnection();
  const host = useHost()?.app;
  const [given] = useState(() => transport);
  const [open, setOpen] = useState<{ app?: string; source: Source; status: LiveStatus }>();

  useEffect(() => {
    function report(status: LiveStatus) {
      setOpen((now) => {
        const isNews = now?.source === source && JSON.stringify(now.status) !== JSON.stringify(status);
        return isNews ? { ...now, status } : now;
      });
    }
    const route = { connection, host, app, report };
    const source: Source = given ? overTransport(route, given) : direct ? overSocket(route) : overTools(route);
    setOpen({ app, source, status: CONNECTING });
    return source.close;
  }, [connection, host, app, given, direct]);

  // One provider's tree is never shown as another's, not even for a render.
  const { source, status = CONNECTING } = open && open.app === app ? open : {};
  const mirror = source?.mirror ?? EMPTY;
  const revisionOf = () => mirror.revision;
  const revision = useSyncExternalStore(mirror.subscribe, revisionOf, revisionOf);

  const sharing = useRef<ReturnType<typeof shareWithModel>>(undefined);
  const settings = JSON.stringify(projection);
  useEffect(() => {
    const options = JSON.parse(settings);
    const shared = host && options ? shareWithModel(host, mirror, options) : undefined;
    sharing.current = shared;
    return shared?.stop;
  }, [host, mirror, settings]);
  useEffect(() => sharing.current?.setStale(status.state === "reconnecting"));

  const invoke = useCallback<LiveState["invoke"]>(
    async (path, action, params) => {
      try {
        if (!source) throw new Error("The app is still connecting.");
        sharing.current?.hurry();
        const { data } = await source.invoke({ path, action, params });
        return { data };
      } catch (cause) {
        return { error: asError(cause) };
      } finally {
        sharing.current?.hurry();
      }
    },
    [source],
  );

  // The mirror changes in place, which `revision` counts.
  return useMemo(() => {
    let tree: StateNode | undefined;
    return {
      mirror,
      status,
      invoke,
      get tree() {
        tree ??= mirror.snapshot();
        return tree;
      },
    };
  }, [mirror, revision, status, invoke]);
}
