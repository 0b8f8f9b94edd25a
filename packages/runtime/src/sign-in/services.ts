import type { Logger } from "@oriel/app-kit";
import type { Sql } from "../storage/tables.ts";
import type { PageEvent } from "../wire/index.ts";
import { Challenges } from "./challenges.ts";
import { Clients } from "./clients.ts";
import type { Flow } from "./flows.ts";
import { Grants } from "./grants.ts";
import { AddressGuard } from "./guarded-fetch.ts";
import { Records } from "./records.ts";
import type { Vault } from "./vault.ts";

export interface SignInOptions {
  sql: Sql;
  vault: Vault;
  logger: Logger;
  notify(event: PageEvent, userIds: string[]): void;
}

export function signInServices({ sql, vault, logger, notify }: SignInOptions) {
  const guard = new AddressGuard();
  return {
    guard,
    logger,
    notify,
    grants: new Grants(sql, vault),
    clients: new Clients(new Records("client", sql, vault)),
    challenges: new Challenges(new Records("challenge", sql, vault.common), guard),
    flows: new Records<Flow>("flow", sql, vault),
    /** Marks a user's sign-in to a server until its browser comes back. */
    attempts: new Records<true>("attempt", sql, vault),
  };
}

export type SignInServices = ReturnType<typeof signInServices>;
