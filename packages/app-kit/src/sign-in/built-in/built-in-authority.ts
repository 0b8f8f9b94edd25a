import { deserialize, serialize } from "node:v8";
import type { CompiledQuery } from "kysely";
import { OrielError } from "../../errors.ts";
import { checkedUser, type User } from "../../user.ts";
import type { Addresses } from "../addresses.ts";
import { type Authority, invalidToken, NO_USER, WRONG_RESOURCE } from "../authority.ts";
import type { Connection, Connections } from "../connections.ts";
import { SCOPE } from "../metadata.ts";
import type { BuiltInOptions } from "../options.ts";
import { digestOf, type Sql } from "../tables.ts";
import { Records } from "./records.ts";

/** Tells our tokens from the product's own, and lets a secret scanner find one. */
export const TOKEN_PREFIX = "oriel_at_";

/** No serialised user begins so. */
const TENANT = "tenant ";
const GONE = invalidToken("The token has expired or was revoked.");

type Checked = Pick<Connection, "id" | "user_id" | "snapshot" | "resource" | "last_seen_at">;

interface Parts {
  sql: Sql;
  addresses: Addresses;
  connections: Connections;
  settings: BuiltInOptions;
}

/** The built-in server's stored state, and the check of its tokens. Neither needs the OAuth library. */
export class BuiltInAuthority implements Authority {
  readonly scopes = [SCOPE];
  readonly parts: Parts;
  /** How long a consent lasts. */
  readonly maxAgeS: number;
  readonly #byToken: CompiledQuery<Checked>;

  constructor(parts: Parts) {
    const { maxAgeHours, userOf } = parts.settings;
    this.parts = parts;
    this.maxAgeS = Math.round((maxAgeHours ?? (userOf ? 90 * 24 : 12)) * 3600);
    // Every call runs this, with no cache in front, so that a revocation holds at once in every process.
    this.#byToken = parts.sql
      .selectFrom("oriel_oauth_records as token")
      .innerJoin("oriel_oauth_connections as connection", "connection.id", "token.connection_id")
      .select(["id", "user_id", "snapshot", "resource", "last_seen_at"])
      .where("token.service", "=", "")
      .where("kind", "=", "")
      .where("digest", "=", "")
      .where("token.expires_at", ">", 0)
      .compile();
  }

  records<Payload>(kind: string): Records<Payload> {
    return new Records(this.parts.sql, this.parts.addresses.base, kind);
  }

  issuerAt(origin: string): string {
    return origin + this.parts.addresses.base;
  }

  async check(token: string, resource: string) {
    if (!token.startsWith(TOKEN_PREFIX)) return undefined;
    const { sql, addresses, connections } = this.parts;
    const parameters = [addresses.base, "AccessToken", digestOf(token), Date.now()];
    const [connection] = (await sql.executeQuery<Checked>({ ...this.#byToken, parameters })).rows;
    if (!connection) return GONE;
    if (connection.resource !== resource) return WRONG_RESOURCE;
    const user = await this.#userOf(connection);
    if (!user) return NO_USER;
    await connections.seen(connection);
    const connectionId = connection.id;
    // A stream carries only notices of change, so it may outlast its token, but not its connection or its user.
    return { user, connectionId, holds: async () => (await this.currentUser(connectionId))?.id === user.id };
  }

  revoke(connectionId: string): Promise<void> {
    return this.parts.connections.remove(connectionId);
  }

  async currentUser(connectionId: string): Promise<User | undefined> {
    const connection = await this.parts.connections.find(connectionId);
    return connection && this.#userOf(connection);
  }

  /** Not JSON, which would hand a row scope a string for a date and nothing for a set. */
  snapshotOf(user: User): string | null {
    const { userOf, tenantOf } = this.parts.settings;
    if (userOf) return tenantOf ? `${TENANT}${tenantOf(user)}` : null;
    try {
      const fields = Object.entries(user).filter(([, value]) => typeof value !== "function");
      return serialize(Object.fromEntries(fields)).toString("base64");
    } catch (cause) {
      const message = "`identify` returned a user that cannot be stored. Return plain data, or set `signIn.userOf`.";
      throw new OrielError("invalid_user", message, { status: 500, cause });
    }
  }

  async #userOf({ user_id, snapshot }: Checked): Promise<User | undefined> {
    const { userOf, tenantOf } = this.parts.settings;
    const isTenant = snapshot?.startsWith(TENANT);
    if (!userOf) return snapshot && !isTenant ? deserialize(Buffer.from(snapshot, "base64")) : undefined;
    const found = await userOf(user_id);
    const user = found ? checkedUser(found, "signIn.userOf") : undefined;
    return user && tenantOf && snapshot !== `${TENANT}${tenantOf(user)}` ? undefined : user;
  }
}
