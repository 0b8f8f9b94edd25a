import { digest } from "../common/digest.ts";
import type { Sql } from "../storage/tables.ts";
import type { Sealer } from "./vault.ts";

/** Encrypted values of one kind. Their keys are stored only as digests. */
export class Records<Value> {
  private readonly kind: string;
  private readonly sql: Sql;
  private readonly vault: Sealer;

  constructor(kind: string, sql: Sql, vault: Sealer) {
    this.kind = kind;
    this.sql = sql;
    this.vault = vault;
  }

  async put(name: string[], value: Value, lifetimeMs?: number): Promise<void> {
    await this.vault.claim();
    const key = digest(this.kind, ...name);
    const now = Date.now();
    const fields = { sealed: this.vault.seal(key, value), expires_at: lifetimeMs ? now + lifetimeMs : null };
    await this.sql.deleteFrom("oriel_sign_in_records").where("expires_at", "<", now).execute();
    await this.sql
      .insertInto("oriel_sign_in_records")
      .values({ key, ...fields })
      .onConflict((conflict) => conflict.column("key").doUpdateSet(fields))
      .execute();
  }

  async get(name: string[]): Promise<Value | undefined> {
    const query = this.sql.selectFrom("oriel_sign_in_records").where("key", "=", digest(this.kind, ...name));
    return this.open(await query.selectAll().executeTakeFirst());
  }

  /** Removes a value. However many ask at once, only one gets it. */
  async take(name: string[]): Promise<Value | undefined> {
    const query = this.sql.deleteFrom("oriel_sign_in_records").where("key", "=", digest(this.kind, ...name));
    return this.open(await query.returningAll().executeTakeFirst());
  }

  private open(row?: { key: string; sealed: string; expires_at: number | null }): Value | undefined {
    return row && Number(row.expires_at ?? Infinity) > Date.now() ? this.vault.open(row.key, row.sealed) : undefined;
  }
}
