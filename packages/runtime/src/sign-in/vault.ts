import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Logger, OrielError } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { isPostgres } from "@oriel/app-kit/internal/database";
import type { Sql } from "../storage/tables.ts";
import { keyFromFile, MIN_KEY_LENGTH, randomSecret } from "./key-file.ts";

export { randomSecret };

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
/** For a database that has no file beside which to put it. */
const KEY_FILE = "data/oriel.key";
const NO_KEY = Buffer.alloc(32);

function seal(key: Buffer, label: string, value: unknown): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(label));
  const body = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
  return Buffer.concat([nonce, body, cipher.getAuthTag()]).toString("base64url");
}

function open<Value>(key: Buffer, label: string, sealed: string): Value | undefined {
  try {
    const bytes = Buffer.from(sealed, "base64url");
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(label)).setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return JSON.parse(Buffer.concat([body, decipher.final()]).toString());
  } catch {
    return undefined;
  }
}

interface VaultOptions {
  encryptionKey?: string;
  database: string;
  logger: Logger;
}

export type Sealer = Pick<Vault, "seal" | "open" | "claim">;

/** Encrypts what is stored. A value opens only under the label that it was sealed with, so rows cannot be swapped. */
export class Vault {
  /**
   * For what is no credential, and what every process must read even where nobody has set a key. Machines that share
   * PostgreSQL share no key file, so there it is hidden only once `encryptionKey` is set.
   */
  readonly common: Sealer;
  private derived: Buffer | undefined;
  private hasWarned = false;
  /** Only where other machines may use the database, each perhaps with a key of its own. */
  private shared: Sql | undefined;
  private readonly keyFile: string;
  private readonly options: VaultOptions;

  constructor(options: VaultOptions) {
    const encryptionKey = options.encryptionKey ?? (process.env.ORIEL_ENCRYPTION_KEY || undefined);
    if (encryptionKey !== undefined && encryptionKey.length < MIN_KEY_LENGTH) {
      const message = `\`encryptionKey\` or ORIEL_ENCRYPTION_KEY needs at least ${MIN_KEY_LENGTH} random characters.`;
      throw new OrielError("invalid_option", message);
    }
    this.options = { ...options, encryptionKey };
    const isShared = isPostgres(options.database);
    this.keyFile = resolve(isShared ? KEY_FILE : `${options.database}.key`);
    const key = () => (encryptionKey === undefined ? NO_KEY : this.key);
    const everywhere: Sealer = {
      seal: (label, value) => seal(key(), label, value),
      open: (label, sealed) => open(key(), label, sealed) ?? open(NO_KEY, label, sealed),
      claim: async () => {},
    };
    this.common = isShared ? everywhere : this;
  }

  /** Fails where the database belongs to another key. A key file claims it only when the first secret is stored. */
  async start(sql: Sql): Promise<void> {
    if (!isPostgres(this.options.database)) return;
    this.shared = sql;
    await (this.options.encryptionKey === undefined ? this.check() : this.claim());
  }

  /** Call it before sealing something new, so that no process stores what the others cannot read. */
  async claim(): Promise<void> {
    if (!this.shared || (await this.check())) return;
    const claim = this.shared.insertInto("oriel_key").values({ id: 1, fingerprint: this.fingerprint });
    await claim.onConflict((conflict) => conflict.doNothing()).execute();
    await this.check();
    if (this.options.encryptionKey !== undefined) return;
    this.options.logger.warn(
      `Sign-ins to partners are encrypted with the key in ${this.keyFile}. Before you run a second machine, or a ` +
        "container that loses its files, set ORIEL_ENCRYPTION_KEY to the text of that file.",
    );
  }

  /** Says whether the database has a key yet, and fails if that is another. */
  async check(): Promise<boolean> {
    const stored = await this.shared?.selectFrom("oriel_key").select("fingerprint").executeTakeFirst();
    if (!stored) return false;
    const hasKey = this.options.encryptionKey !== undefined || this.derived || existsSync(this.keyFile);
    if (hasKey && stored.fingerprint === this.fingerprint) return true;
    throw new OrielError(
      "wrong_encryption_key",
      "This process does not have the key that encrypts the database's secrets. Give every process the same " +
        `\`encryptionKey\` or ORIEL_ENCRYPTION_KEY. If none was set, it is the text of ${KEY_FILE} on the first ` +
        "machine. If the key is lost, run `delete from oriel_key`, and users sign in to partners again.",
      { status: 500 },
    );
  }

  seal(label: string, value: unknown): string {
    return seal(this.key, label, value);
  }

  /** Gives nothing for what another key sealed. */
  open<Value>(label: string, sealed: string): Value | undefined {
    const value = open<Value>(this.key, label, sealed);
    if (value !== undefined || this.hasWarned) return value;
    this.hasWarned = true;
    this.options.logger.warn(
      "Stored sign-ins to partners do not open with this encryption key. Restore the earlier key " +
        "(`encryptionKey`, ORIEL_ENCRYPTION_KEY or the key file), or users must sign in again.",
    );
    return undefined;
  }

  private get fingerprint(): string {
    return Buffer.from(hkdfSync("sha256", this.key, "", "oriel fingerprint", 16)).toString("hex");
  }

  /** Found on first use, so that a product with no such partner gets no key file. */
  private get key(): Buffer {
    const secret = () => this.options.encryptionKey ?? this.ownSecret();
    this.derived ??= Buffer.from(hkdfSync("sha256", secret(), "", "oriel sign-ins", 32));
    return this.derived;
  }

  private ownSecret(): string {
    if (this.options.database === ":memory:") return randomSecret();
    try {
      return keyFromFile(this.keyFile);
    } catch (cause) {
      const problem = `Cannot use the key file ${this.keyFile}`;
      const fix = `Repair it, or set \`encryptionKey\`. ${messageOf(cause)}`;
      if (this.shared) throw new OrielError("no_encryption_key", `${problem}. ${fix}`, { status: 500, cause });
      this.options.logger.error(`${problem}, so sign-ins to partners last only until this process ends. ${fix}`);
      return randomSecret();
    }
  }
}
