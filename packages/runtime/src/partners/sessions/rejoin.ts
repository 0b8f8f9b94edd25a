import type { User } from "@oriel/app-kit";
import { ownerIdOf } from "../../membership.ts";
import type { AttachedServer } from "../attached-server.ts";
import { shortWait } from "../connections/time-limit.ts";
import type { Sessions } from "./sessions.ts";

/**
 * Joins the sessions that a user began elsewhere, since each may list tools of its own. It costs one query, and none
 * when no server keeps sessions or this process is in all of them.
 */
export async function rejoin(sessions: Sessions | undefined, user: User, servers: AttachedServer[]): Promise<void> {
  if (!sessions) return;
  const scopeOf = ({ partner }: AttachedServer) => !partner.failure && partner.pool.unjoinedScope(ownerIdOf(user));
  if (!servers.some(scopeOf)) return;
  const stored = await sessions.scopesOf(user);
  const waiting = servers.filter((server) => stored.has(scopeOf(server) || ""));
  if (waiting.length === 0) return;
  await Promise.race([Promise.allSettled(waiting.map(({ partner }) => partner.connectionFor(user))), shortWait()]);
}
