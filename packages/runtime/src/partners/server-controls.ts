import { OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { type ServerConfig, serversSchema } from "./config/server-config.ts";
import type { Partners } from "./partners.ts";

/**
 * Changes the servers of every thread while the runtime runs. `add` and `remove` hold in this process alone, and are
 * not stored: a restart begins with `servers`.
 */
export interface ServerControls {
  /** Adds a server, or replaces the one with that id. Settles when it has answered, or within 2 s. */
  add(serverId: string, config: ServerConfig): Promise<void>;
  /** Settles when the calls under way have ended: with `false` if only a `servers` function knows the id, or nobody. */
  remove(serverId: string): Promise<boolean>;
  /** Lists a server's tools again for everybody, or tries an unavailable one now, in every process. */
  refresh(serverId: string): Promise<void>;
}

export function serverControls(partners: Partners, { hasModel }: { hasModel: boolean }): ServerControls {
  return {
    async add(serverId, given) {
      const servers = parseInput(serversSchema, { [serverId]: given }, { code: "invalid_option", subject: "server" });
      const config = servers[serverId] as ServerConfig;
      if (config.sampling && !hasModel) {
        throw new OrielError("invalid_option", `Invalid server. ${serverId}.sampling: needs \`model\``);
      }
      await partners.add(serverId, config);
    },
    remove: (serverId) => partners.remove(serverId),
    refresh: (serverId) => partners.refresh(serverId),
  };
}
