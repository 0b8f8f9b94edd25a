import { randomUUID } from "node:crypto";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from "@modelcontextprotocol/client";
import { compiledQuery } from "@oriel/app-kit/internal/database";
import type { Selectable } from "kysely";
import { digest } from "../common/digest.ts";
import type { Sql } from "../storage/tables.ts";
import type { OAuthServer } from "./oauth-server.ts";
import type { SignInTables } from "./tables.ts";
import type { Vault } from "./vault.ts";

const MAX_EARLY_REFRESH_MS = 30_000;
const MAX_KNOWN = 50_000;

/** Who issues a user's tokens, and to which client. They go to no other issuer, whatever the server says later. */
export interface Authority {
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  client: OAuthClientInformationMixed;
  redirectUri: string;
  resource?: string;
  /** The address of the server, which says whether the issuer may be on a private network. */
  serverUrl: string;
  /** A user chose that address. Kept here, since tokens are also revoked after their server has gone. */
  isConfined?: boolean;
}

export interface Secrets {
  authority: Authority;
  accessToken: string;
  refreshToken?: string;
  scope?: string;
  issuedAt: number;
  /** Shortly before the access token expires. */
  refreshAt?: number;
}

type Row = Selectable<SignInTables["oriel_sign_ins"]>;
type Place = Pick<Row, "owner_id" | "server_id" | "address_digest">;
export type GrantHead = Place & Pick<Row, "id" | "wanted_scope">;

/** One user's sign-in to one server. */
export interface Grant extends Secrets {
  row: Row;
}

export function secretsOf(authority: Authority, tokens: OAuthTokens, askedScope: string | undefined): Secrets {
  const lifetimeMs = (tokens.expires_in ?? 0) * 1000;
  return {
    authority,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    scope: tokens.scope ?? askedScope,
    issuedAt: Date.now(),
    refreshAt: lifetimeMs > 0 ? Date.now() + lifetimeMs - Math.min(lifetimeMs / 10, MAX_EARLY_REFRESH_MS) : undefined,
  };
}

export const isFor = ({ row }: Grant, { id, url }: OAuthServer) =>
  row.server_id === id && row.address_digest === digest(url);

const labelOf = (place: Place) => digest(place.owner_id, place.server_id, place.address_digest);

const readHeads = compiledQuery((sql: Sql, { ownerId }: { ownerId: string }) =>
  sql
    .selectFrom("oriel_sign_ins")
    .select(["id", "owner_id", "server_id", "address_digest", "wanted_scope"])
    .where("owner_id", "=", ownerId),
);

export class Grants {
  private readonly readable = new Set<string>();
  private readonly sql: Sql;
  private readonly vault: Vault;

  constructor(sql: Sql, vault: Vault) {
    this.sql = sql;
    this.vault = vault;
  }

  /** What an owner has signed in to, without the tokens. */
  async heads(ownerId: string): Promise<GrantHead[]> {
    return (await readHeads(this.sql, { ownerId })).rows;
  }

  /** False for tokens that were sealed with another key. A sign-in is decrypted once to learn that. */
  async isReadable({ id, owner_id }: GrantHead): Promise<boolean> {
    const key = `${id} ${owner_id}`;
    if (this.readable.has(key)) return true;
    if (!(await this.get(id))) {
      await this.vault.check();
      return false;
    }
    if (this.readable.size >= MAX_KNOWN) this.readable.clear();
    this.readable.add(key);
    return true;
  }

  async find(ownerId: string, { id, url }: Pick<OAuthServer, "id" | "url">): Promise<Grant | undefined> {
    const own = this.sql.selectFrom("oriel_sign_ins").selectAll().where("owner_id", "=", ownerId);
    return this.open(await own.where("server_id", "=", id).where("address_digest", "=", digest(url)).execute())[0];
  }

  async get(id: string): Promise<Grant | undefined> {
    return this.open(await this.sql.selectFrom("oriel_sign_ins").selectAll().where("id", "=", id).execute())[0];
  }

  /** Takes the place of an earlier sign-in. */
  async add(userId: string, server: Pick<OAuthServer, "id" | "url">, secrets: Secrets): Promise<void> {
    const place = { owner_id: userId, server_id: server.id, address_digest: digest(server.url) };
    await this.vault.claim();
    const sealed = this.vault.seal(labelOf(place), secrets);
    const fields = { id: randomUUID(), sealed, wanted_scope: null, lease_until: 0 };
    await this.sql
      .insertInto("oriel_sign_ins")
      .values({ ...place, ...fields })
      .onConflict((conflict) => conflict.columns(["owner_id", "server_id", "address_digest"]).doUpdateSet(fields))
      .execute();
  }

  /** Claims the right to spend exactly these tokens' refresh token. */
  async lease({ row }: Grant, durationMs: number): Promise<boolean> {
    const { numUpdatedRows } = await this.update(row)
      .set({ lease_until: Date.now() + durationMs })
      .where("sealed", "=", row.sealed)
      .where("lease_until", "<", Date.now())
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0;
  }

  async release({ row }: Grant): Promise<void> {
    await this.update(row).set({ lease_until: 0 }).where("sealed", "=", row.sealed).execute();
  }

  /** Stores refreshed tokens and ends the lease. Gives nothing when the sign-in has ended meanwhile. */
  async renew({ row }: Grant, secrets: Secrets): Promise<Grant | undefined> {
    const sealed = this.vault.seal(labelOf(row), secrets);
    return this.open(await this.update(row).set({ sealed, lease_until: 0 }).returningAll().execute())[0];
  }

  async markLacking({ row }: Grant, scope = ""): Promise<void> {
    await this.update(row).set({ wanted_scope: scope }).execute();
  }

  /** Leaves alone tokens that are newer than these. */
  async end({ row }: Grant): Promise<void> {
    await this.sql.deleteFrom("oriel_sign_ins").where("id", "=", row.id).where("sealed", "=", row.sealed).execute();
  }

  /** At every address that the server has had. */
  async remove(userId: string, serverId: string): Promise<Grant[]> {
    const query = this.sql.deleteFrom("oriel_sign_ins").where("owner_id", "=", userId);
    return this.open(await query.where("server_id", "=", serverId).returningAll().execute());
  }

  private update({ id }: Row) {
    return this.sql.updateTable("oriel_sign_ins").where("id", "=", id);
  }

  private open(rows: Row[]): Grant[] {
    return rows.flatMap((row) => {
      const secrets = this.vault.open<Secrets>(labelOf(row), row.sealed);
      return secrets ? [{ ...secrets, row }] : [];
    });
  }
}
