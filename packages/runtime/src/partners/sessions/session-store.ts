import { randomUUID } from "node:crypto";
import type { InitializeResult } from "@modelcontextprotocol/client";
import { digest } from "../../common/digest.ts";
import type { Sealer } from "../../sign-in/vault.ts";
import type { Sql } from "../../storage/tables.ts";
import type { SessionTables } from "./tables.ts";

const TABLE = "oriel_partner_sessions";
/** Well within any database's limit on parameters. */
const OWNERS_PER_QUERY = 500;

type Row = SessionTables[typeof TABLE];

/** All that a client needs to go on with a session, in place of a new `initialize`. */
export interface Handshake {
  sessionId: string;
  result: InitializeResult;
}

export interface SessionSecrets {
  handshake: Handshake;
  addressDigest: string;
  /** Packed. A process that never met them needs their credential to end the session. */
  user: string;
}

/** `secrets` is absent when another key sealed them. */
export type StoredSession = Row & { secrets: SessionSecrets | undefined };

export interface SessionFilter extends Partial<Pick<Row, "id" | "scope" | "server_id" | "endpoint">> {
  sign_in_id?: string;
  ownerIds?: string[];
  unusedSince?: number;
}

const labelOf = ({ owner_id, scope }: Pick<Row, "owner_id" | "scope">) => digest("session", owner_id, scope);

export class SessionStore {
  private readonly sql: Sql;
  private readonly vault: Sealer;

  constructor(sql: Sql, vault: Sealer) {
    this.sql = sql;
    this.vault = vault;
  }

  async scopesOf(ownerId: string): Promise<Set<string>> {
    const rows = await this.sql.selectFrom(TABLE).select("scope").where("owner_id", "=", ownerId).execute();
    return new Set(rows.map(({ scope }) => scope));
  }

  async find(ownerId: string, scope: string): Promise<StoredSession | undefined> {
    const own = this.sql.selectFrom(TABLE).selectAll().where("owner_id", "=", ownerId);
    return this.open(await own.where("scope", "=", scope).execute())[0];
  }

  /** Gives the new row's id, or nothing when another session took its place first. */
  async claim(place: Omit<Row, "id" | "sealed" | "used_at">, secrets: SessionSecrets): Promise<string | undefined> {
    const row = await this.sql
      .insertInto(TABLE)
      .values({ ...place, id: randomUUID(), sealed: this.vault.seal(labelOf(place), secrets), used_at: Date.now() })
      .onConflict((conflict) => conflict.doNothing())
      .returning("id")
      .executeTakeFirst();
    return row?.id;
  }

  /** Says whether the session is still stored. */
  async touch(id: string, at: number): Promise<boolean> {
    const { numUpdatedRows } = await this.sql
      .updateTable(TABLE)
      .set((row) => ({ used_at: row.case().when("used_at", "<", at).then(at).else(row.ref("used_at")).end() }))
      .where("id", "=", id)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  /** Removes sessions. However many processes ask at once, only one gets each. */
  async take({ ownerIds, unusedSince, ...columns }: SessionFilter): Promise<StoredSession[]> {
    let query = this.sql.deleteFrom(TABLE).returningAll();
    if (Object.keys(columns).length > 0) query = query.where((row) => row.and(columns));
    if (unusedSince !== undefined) query = query.where("used_at", "<=", unusedSince);
    if (!ownerIds) return this.open(await query.execute());
    const rows: Row[] = [];
    for (let at = 0; at < ownerIds.length; at += OWNERS_PER_QUERY) {
      rows.push(...(await query.where("owner_id", "in", ownerIds.slice(at, at + OWNERS_PER_QUERY)).execute()));
    }
    return this.open(rows);
  }

  private open(rows: Row[]): StoredSession[] {
    return rows.map((row) => ({ ...row, secrets: this.vault.open<SessionSecrets>(labelOf(row), row.sealed) }));
  }
}
