import { randomUUID } from "node:crypto";
import { messageOf, parseInput } from "@oriel/app-kit/internal";
import { type AttachedConfig, type ServerConfig, serverConfigSchema, userCallback } from "./server-config.ts";

/** One server's checked settings. */
export interface ServerEntry {
  id: string;
  config: AttachedConfig;
  /** Equal for two entries exactly when they may share a tool list, if the user or credential is the same too. */
  endpointKey: string;
  /** Why the settings that were given cannot be used. */
  mistake?: string;
  /** It is for one look at a server, so its session is its own and is not stored. */
  isPassing?: boolean;
}

/** Stands in for settings that cannot be used. */
const NO_SERVER: ServerConfig = { server: () => Promise.reject(new Error("The settings are invalid.")) };

/** Checks what a `servers` function returns. It returns much the same on every turn, so each entry is checked once. */
export class ServerEntries {
  private readonly entries = new Map<string, { entry: ServerEntry; usedAt: number }>();
  private readonly callbackIds = new WeakMap<object, string>();

  of(id: string, given: unknown): ServerEntry {
    const key = this.keyOf([id, given]);
    const known = this.entries.get(key) ?? { entry: this.check(id, given), usedAt: 0 };
    known.usedAt = Date.now();
    this.entries.set(key, known);
    return known.entry;
  }

  forget(cutoff: number): void {
    for (const [key, { usedAt }] of this.entries) if (usedAt <= cutoff) this.entries.delete(key);
  }

  private check(id: string, given: unknown): ServerEntry {
    try {
      const config = parseInput(serverConfigSchema, given, { code: "invalid_option", subject: "settings" });
      return { id, config, endpointKey: this.keyOf([id, config.connectTimeoutMs, ...endpointOf(config)]) };
    } catch (error) {
      const mistake = `its settings are invalid (${messageOf(error).replace("Invalid settings. ", "")})`;
      return { id, config: NO_SERVER, endpointKey: this.keyOf([id, mistake]), mistake };
    }
  }

  private keyOf([id, ...rest]: unknown[]): string {
    try {
      return JSON.stringify([id, rest], (_, value) => (typeof value === "function" ? this.idOf(value) : value));
    } catch {
      // It holds a cycle or a BigInt, as no valid entry does.
      return JSON.stringify([id]);
    }
  }

  private idOf(callback: object): string {
    if (!this.callbackIds.has(callback)) this.callbackIds.set(callback, randomUUID());
    return this.callbackIds.get(callback) as string;
  }
}

function endpointOf(config: ServerConfig): unknown[] {
  if ("url" in config) return [config.url, config.type, config.headers, config.oauth];
  if ("command" in config) return [config.command, config.args, config.env, config.cwd, config.maxProcesses];
  return [userCallback(config)];
}
