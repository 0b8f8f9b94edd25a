import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { OrielError, type User } from "@oriel/app-kit";
import { lock } from "@oriel/app-kit/internal/database";
import { type Selectable, type SqlBool, sql } from "kysely";
import { signedTypeOf } from "../../attachments/file-type.ts";
import { holdsAll, termsOf } from "../../threads/thread-directory.ts";
import { fold } from "../../threads/thread-text.ts";
import type { StoredFile } from "../../wire/index.ts";
import { requireWorkspace } from "../members/access.ts";
import type { WorkspaceSql } from "../storage/tables.ts";
import type { FileKind, FileTables } from "./tables.ts";

/** As base64, one piece fits a tool's result. Stored files depend on this size. */
export const PIECE_BYTES = 65_536;
const PAGE_FILES = 40;
const MAX_FILES = 10_000;

export interface ListedFile extends StoredFile {
  kind: FileKind;
  pieces: number;
  uploadedBy?: string;
  createdAt: number;
  /** This user may rename and delete it. */
  canChange: boolean;
}

function typeOf(bytes: Buffer, contentType = ""): { mime_type: string; kind: FileKind } {
  const signed = signedTypeOf(bytes);
  if (signed) return { mime_type: signed, kind: signed.startsWith("image/") ? "image" : "other" };
  const declared = /^[\w.+-]{1,60}\/[\w.+-]{1,100}(?=\s*(;|$))/.exec(contentType)?.[0].toLowerCase();
  if (isUtf8(bytes) && !bytes.includes(0)) return { mime_type: declared ?? "text/plain", kind: "text" };
  return { mime_type: declared ?? "application/octet-stream", kind: "other" };
}

function listed(row: Selectable<FileTables["oriel_files"]>, user: User): ListedFile {
  return {
    id: row.id,
    filename: row.name,
    mimeType: row.mime_type,
    size: row.size,
    kind: row.kind,
    pieces: Math.ceil(row.size / PIECE_BYTES),
    uploadedBy: row.uploader_name ?? undefined,
    createdAt: row.created_at,
    canChange: row.uploader_id === user.id || requireWorkspace(user).role === "admin",
  };
}

const fileNotFound = () => new OrielError("file_not_found", "This workspace has no such file.", { status: 404 });

/** The files of the workspace that a user is in. Every member reads all of them. */
export class FileStore {
  onChange: (workspaceId: string) => void = () => {};
  private readonly sql: WorkspaceSql;
  private readonly quota: number;

  constructor(sql: WorkspaceSql, quotaMib: number) {
    this.sql = sql;
    this.quota = quotaMib * 2 ** 20;
  }

  async add(user: User, name: string, bytes: Buffer, contentType?: string): Promise<StoredFile> {
    const row = {
      id: randomUUID(),
      workspace_id: requireWorkspace(user).id,
      name,
      name_folded: fold(name),
      ...typeOf(bytes, contentType),
      size: bytes.length,
      uploader_id: user.id,
      uploader_name: user.name?.slice(0, 100) ?? null,
      created_at: Date.now(),
    };
    await this.sql.transaction().execute(async (transaction) => {
      await lock(transaction, `files ${row.workspace_id}`);
      const { count, used } = await this.usage(user, transaction);
      if (count >= MAX_FILES || used + bytes.length > this.quota) {
        const limit = count >= MAX_FILES ? `${MAX_FILES.toLocaleString("en")} files` : `${this.quota / 2 ** 20} MiB`;
        const message = `"${name}" does not fit: a workspace holds ${limit}. Delete some files first.`;
        throw new OrielError("quota_exceeded", message, { status: 413 });
      }
      await transaction.insertInto("oriel_files").values(row).execute();
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        const piece = { file_id: row.id, position: at / PIECE_BYTES, bytes: bytes.subarray(at, at + PIECE_BYTES) };
        await transaction.insertInto("oriel_file_pieces").values(piece).execute();
      }
    });
    this.onChange(row.workspace_id);
    return { id: row.id, filename: name, mimeType: row.mime_type, size: row.size };
  }

  /** Newest first. A search finds the names that hold all of its words. */
  async list(user: User, { search = "", cursor }: { search?: string; cursor?: string }) {
    let query = this.filesOf(user).selectAll().orderBy("created_at", "desc").orderBy("id", "desc");
    const terms = termsOf(search);
    if (terms.length > 0) query = query.where(holdsAll("name_folded", terms));
    if (cursor) {
      const [time, id = ""] = cursor.split(":");
      query = query.where(sql<SqlBool>`(created_at, id) < (${Number(time)}, ${id})`);
    }
    const rows = await query.limit(PAGE_FILES + 1).execute();
    const last = rows.length > PAGE_FILES ? rows[PAGE_FILES - 1] : undefined;
    return {
      files: rows.slice(0, PAGE_FILES).map((row) => listed(row, user)),
      cursor: last && `${last.created_at}:${last.id}`,
      usedBytes: (await this.usage(user)).used,
      quotaBytes: this.quota,
    };
  }

  async find(user: User, id: string): Promise<ListedFile> {
    return listed(
      await this.filesOf(user).selectAll().where("id", "=", id).executeTakeFirstOrThrow(fileNotFound),
      user,
    );
  }

  /** The bytes from `start` up to `end`, of a file that `find` gave. */
  async read({ id, size }: ListedFile, start = 0, end = size): Promise<Buffer<ArrayBuffer>> {
    const first = Math.floor(start / PIECE_BYTES);
    const rows = await this.sql
      .selectFrom("oriel_file_pieces")
      .select("bytes")
      .where("file_id", "=", id)
      .where("position", ">=", first)
      .where("position", "<", Math.ceil(end / PIECE_BYTES))
      .orderBy("position")
      .execute();
    // It was deleted meanwhile, and must not pass for an empty one.
    if (rows.length === 0 && start < size) throw fileNotFound();
    const skipped = first * PIECE_BYTES;
    return Buffer.concat(rows.map(({ bytes }) => new Uint8Array(bytes))).subarray(start - skipped, end - skipped);
  }

  async rename(user: User, id: string, name: string): Promise<void> {
    await this.change(
      user,
      id,
      this.sql
        .updateTable("oriel_files")
        .set({ name, name_folded: fold(name) })
        .where("id", "=", id),
    );
  }

  async remove(user: User, id: string): Promise<void> {
    await this.change(user, id, this.sql.deleteFrom("oriel_files").where("id", "=", id));
  }

  private async change(user: User, id: string, query: { execute(): Promise<unknown> }): Promise<void> {
    if (!(await this.find(user, id)).canChange) {
      throw new OrielError("not_allowed", "Only its uploader or an admin can change this file.", { status: 403 });
    }
    await query.execute();
    this.onChange(requireWorkspace(user).id);
  }

  private filesOf(user: User, database = this.sql) {
    return database.selectFrom("oriel_files").where("workspace_id", "=", requireWorkspace(user).id);
  }

  private async usage(user: User, database = this.sql) {
    const { count, used } = await this.filesOf(user, database)
      .select(({ fn }) => [fn.countAll().as("count"), fn.sum("size").as("used")])
      .executeTakeFirstOrThrow();
    return { count: Number(count), used: Number(used) };
  }
}
