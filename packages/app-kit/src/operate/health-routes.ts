import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { type Kysely, sql } from "kysely";
import { messageOf } from "../errors.ts";
import type { ApiEnv } from "../http/create-api.ts";
import type { Logger } from "../logger.ts";

const PATIENCE_MS = 2000;

interface Watched<Tables> {
  sql: Kysely<Tables>;
  logger: Logger;
  isDraining(): boolean;
}

const verdict = (isGood: boolean) =>
  Response.json(
    { status: isGood ? "ok" : "unavailable" },
    { status: isGood ? 200 : 503, headers: { "cache-control": "no-store" } },
  );

/** `/health` and `/ready`. Mount them first: they need no login, and a process that drains is still healthy. */
export function healthRoutes<Tables>({ sql: database, logger, isDraining }: Watched<Tables>): Hono<ApiEnv> {
  // Anybody may ask, so those who ask at once share one query.
  let probing: Promise<boolean> | undefined;
  let wasAnswered = true;

  async function probe(): Promise<boolean> {
    const fault = await Promise.race([
      sql`select 1`.execute(database).then(() => undefined, messageOf),
      sleep(PATIENCE_MS, `It was silent for ${PATIENCE_MS} ms.`, { ref: false }),
    ]);
    if (fault !== undefined && wasAnswered) logger.warn(`Not ready, because the database does not answer. ${fault}`);
    wasAnswered = fault === undefined;
    probing = undefined;
    return wasAnswered;
  }

  return new Hono<ApiEnv>()
    .get("/health", () => verdict(true))
    .get("/ready", async () => {
      if (isDraining()) return verdict(false);
      probing ??= probe();
      return verdict((await probing) && !isDraining());
    });
}
