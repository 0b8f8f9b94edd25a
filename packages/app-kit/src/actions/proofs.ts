import { randomBytes } from "node:crypto";
import type { Kysely } from "kysely";
import { z } from "zod";
import { canonicalJson } from "../canonical-json.ts";
import { PROOF } from "../client/wire.ts";
import { OrielError } from "../errors.ts";
import type { Tables } from "../server/tables.ts";
import { digestOf } from "../sign-in/tables.ts";
import type { User } from "../user.ts";
import { type Action, defineAction } from "./define-action.ts";

/** Long enough to answer a host that asks "Allow this?" between the two calls. */
const LIFETIME_MS = 120_000;

/**
 * What admits a human-only call over MCP. A proof leaves only in a result's `_meta`, which no model reads. It returns
 * as an argument, which a model may read, so it admits one call: this user's, of this action, with this input.
 */
export class Proofs {
  readonly #sql: Kysely<Tables>;
  readonly #app: string;

  constructor(sql: Kysely<Tables>, app: string) {
    this.#sql = sql;
    this.#app = app;
  }

  readonly tool: Action = defineAction({
    title: "Prepare a button's action",
    description: "Used by this app's view. It gives a model nothing.",
    input: z.strictObject({
      action: z.string().max(64),
      input: z.looseObject({}),
      withdraw: z.string().optional().describe("A proof whose call was not made."),
    }),
    audience: ["app"],
    effect: "read",
    run: async ({ action, input, withdraw }, { user }) => {
      const call = this.#callOf(user, action, input);
      if (withdraw === undefined) return { proof: await this.#issue(call) };
      await this.#take(withdraw, call);
      return {};
    },
  });

  /** Uses up the proof among a call's arguments, and returns the others. */
  async spend(user: User, action: string, { [PROOF]: proof, ...input }: Record<string, unknown>): Promise<object> {
    if (typeof proof === "string" && (await this.#take(proof, this.#callOf(user, action, input)))) return input;
    const message = `Only the person can run ${action}, by pressing its button in the app. Nothing was done.`;
    throw new OrielError("human_only", message, { status: 403 });
  }

  #callOf(user: User, action: string, input: object): string {
    return digestOf(canonicalJson([this.#app, user.id, action, input]));
  }

  async #issue(call: string): Promise<string> {
    const proof = randomBytes(32).toString("base64url");
    await this.#sql.deleteFrom("oriel_app_proofs").where("expires_at", "<=", Date.now()).execute();
    const row = { proof: digestOf(proof), call, expires_at: Date.now() + LIFETIME_MS };
    await this.#sql.insertInto("oriel_app_proofs").values(row).execute();
    return proof;
  }

  async #take(proof: string, call: string): Promise<boolean> {
    const { numDeletedRows } = await this.#sql
      .deleteFrom("oriel_app_proofs")
      .where((row) => row.and({ proof: digestOf(proof), call }))
      .where("expires_at", ">", Date.now())
      .executeTakeFirstOrThrow();
    return numDeletedRows > 0;
  }
}
