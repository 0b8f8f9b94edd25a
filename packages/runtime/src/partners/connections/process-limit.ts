import { PartnerFault } from "../failure.ts";
import type { Connection } from "./connection.ts";

const DEFAULT_MAX_PROCESSES = 32;
/** A process may hold what its user did a moment ago, so it is not taken from them at once. */
const LEAST_IDLE_MS = 60_000;

export class NoProcessFree extends PartnerFault {}

/** Bounds the processes of each stdio server, across all the users and environments that it is started for. */
export class ProcessLimit {
  private readonly running = new Map<string, Set<Connection>>();

  /** Counts a connection in, if need be by ending the one that has been idle longest. */
  admit(serverId: string, connection: Connection, max = DEFAULT_MAX_PROCESSES): void {
    const running = this.running.get(serverId) ?? new Set();
    if (running.size >= max) {
      // One that has only listed the tools holds nothing of anybody's.
      const idleSince = ({ owner, usedAt }: Connection) => (owner === undefined ? 0 : usedAt);
      const [idlest] = [...running].filter(({ isBusy }) => !isBusy).sort((a, b) => idleSince(a) - idleSince(b));
      if (!idlest || Date.now() - idleSince(idlest) < LEAST_IDLE_MS) {
        throw new NoProcessFree(`all ${max} of its processes are in use`, { isUnsent: true });
      }
      idlest.retire();
    }
    this.running.set(serverId, running.add(connection));
  }

  release(serverId: string, connection: Connection): void {
    const running = this.running.get(serverId);
    if (running?.delete(connection) && running.size === 0) this.running.delete(serverId);
  }
}
