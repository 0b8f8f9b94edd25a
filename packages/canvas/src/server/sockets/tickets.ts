import { hash, randomUUID } from "node:crypto";
import type { Kysely } from "kysely";
import type { Tables } from "../dashboards/tables.ts";

const TABLE = "oriel_canvas_tickets";
const LIFETIME_MS = 30_000;

const digestOf = (ticket: string) => hash("sha256", ticket, "base64url");

/** What stands for the user of a ticket. Once the ticket has been spent, this part of it is known to be ours too. */
export const holderOf = (ticket: string) => ticket.slice(0, ticket.indexOf("."));

/** Each admits one socket to one dashboard's room, in any process. */
export class Tickets {
  readonly #sql: Kysely<Tables>;

  constructor(sql: Kysely<Tables>) {
    this.#sql = sql;
  }

  async issue(dashboardId: string, userId: string): Promise<string> {
    const ticket = `${digestOf(userId)}.${randomUUID()}`;
    await this.#sql.deleteFrom(TABLE).where("expires_at", "<=", Date.now()).execute();
    const row = { digest: digestOf(ticket), dashboard_id: dashboardId, expires_at: Date.now() + LIFETIME_MS };
    await this.#sql.insertInto(TABLE).values(row).execute();
    return ticket;
  }

  /** Gives the ticket's dashboard, to the first caller only. */
  async spend(ticket: string): Promise<string | undefined> {
    const row = await this.#sql
      .deleteFrom(TABLE)
      .where("digest", "=", digestOf(ticket))
      .where("expires_at", ">", Date.now())
      .returning("dashboard_id")
      .executeTakeFirst();
    return row?.dashboard_id;
  }
}
