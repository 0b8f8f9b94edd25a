import { randomBytes } from "node:crypto";
import type { Database } from "../database/open-database.ts";
import { Records } from "../sign-in/built-in/records.ts";
import type { Tables } from "../sign-in/tables.ts";

const MAX_TOKENS = 1000;

/** Whoever has given a secret, and the process that printed it. */
export interface Holder {
  userId: string;
  process: string;
}

/** Tokens of one kind, which any process takes for as long as the one that printed their secret runs. */
export function tokensOf<Held extends Holder>(
  { sql, processes }: Database<Tables>,
  { basePath, kind, lifeMs }: { basePath: string; kind: string; lifeMs: number },
) {
  const records = new Records<Held>(sql, `login ${basePath}`, kind);

  async function find(token: string | null | undefined): Promise<Held | undefined> {
    const held = token ? (await records.find(token))?.payload : undefined;
    return held && (await processes.isAlive(held.process)) ? held : undefined;
  }

  return {
    find,
    async issue(held: Held, token = randomBytes(32).toString("base64url")): Promise<string> {
      await records.save(token, held, lifeMs);
      await records.trimUnused(MAX_TOKENS);
      return token;
    },
    async spend(token: string | null): Promise<Held | undefined> {
      const held = await find(token);
      if (!token || !held || !(await records.useOnce(token))) return undefined;
      await records.delete(token);
      return held;
    },
  };
}
