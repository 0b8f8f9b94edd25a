import { hash, randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import { MAX_RESULT_CHARACTERS } from "../../client/wire.ts";
import type { Mirror } from "../consumer/mirror.ts";
import type { SyncRequest, Update } from "../wire.ts";

/** JSON inside a JSON string can double in length. */
const PAGE = MAX_RESULT_CHARACTERS * 0.45;
const MIN_KEPT = 4 * PAGE;

interface Snapshot {
  id: string;
  text: string;
  cursor: string;
}

/** A mirror's recent patches, from which any number of views catch up. It keeps nothing for each view. */
export class ChangeLog {
  readonly #mirror: Mirror;
  /** Keeps a cursor from another process, or an earlier connection, from passing for one of this log's. */
  readonly #id = randomUUID();
  /** By the revision to which each applies: its ops as JSON, without the brackets. */
  readonly #patches = new Map<number, string>();
  /** Those that views are paging through, while the tree moves on. */
  readonly #snapshots = new LRUCache<string, Snapshot>({
    max: 4,
    ttl: 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });
  #oldest = 0;
  #size = 0;
  #room = MIN_KEPT;
  readonly #unsubscribe: () => void;

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
    this.#oldest = mirror.revision;
    this.#unsubscribe = mirror.subscribe((_, ops) => {
      const text = JSON.stringify(ops).slice(1, -1);
      // A reset has no ops. Only a snapshot gets a view past it, or past a patch that fits no page.
      const isKept = text !== "" && text.length <= PAGE;
      if (isKept) {
        this.#patches.set(mirror.revision - 1, text);
        this.#size += text.length;
      }
      while (this.#size > (isKept ? this.#room : 0)) {
        this.#size -= this.#patches.get(this.#oldest)?.length ?? 0;
        this.#patches.delete(this.#oldest++);
      }
      if (!isKept) this.#oldest = mirror.revision;
    });
  }

  close(): void {
    this.#unsubscribe();
    // Each holds a timer.
    this.#snapshots.clear();
  }

  read({ cursor, page }: SyncRequest): Update {
    if (!this.#mirror.root) return {};
    const [log, at, tree] = cursor?.split(":") ?? [];
    let revision = log === this.#id && !page ? Number(at) : Number.NaN;
    if (revision === this.#mirror.revision) return { cursor };
    if (!this.#patches.has(revision)) return this.#pageOf(page, tree);
    const parts: string[] = [];
    for (let left = PAGE; ; revision++) {
      const text = this.#patches.get(revision);
      if (text === undefined || text.length > left) break;
      parts.push(text);
      left -= text.length + 1;
    }
    return { cursor: `${this.#id}:${revision}`, ops: `[${parts.join()}]`, more: revision < this.#mirror.revision };
  }

  /** `held` names the tree that the view has, so that one that asks processes in turn is not sent it by each. */
  #pageOf(asked: SyncRequest["page"], held?: string): Update {
    const { id, text, cursor: at } = (asked && this.#snapshots.get(asked.id)) ?? this.#snapshot();
    const cursor = `${at}:${id}`;
    if (!asked && held === id) return { cursor };
    const offset = asked?.id === id ? asked.offset : 0;
    // Half of a surrogate pair would not survive a host that is not written in JavaScript.
    const end = offset + PAGE - Number((text.codePointAt(offset + PAGE - 1) ?? 0) > 0xffff);
    return { cursor, page: { id, offset, text: text.slice(offset, end) }, more: end < text.length };
  }

  #snapshot(): Snapshot {
    const cursor = `${this.#id}:${this.#mirror.revision}`;
    const known = this.#snapshots.find((snapshot) => snapshot.cursor === cursor);
    if (known) return known;
    const text = JSON.stringify(this.#mirror.snapshot());
    // Named by its content, so that another process with the same tree can serve the next page.
    const snapshot = { id: hash("sha256", text, "base64url"), text, cursor };
    // Patches are worth keeping for as long as they are smaller than the tree.
    this.#room = Math.max(MIN_KEPT, text.length);
    if (text.length > PAGE) this.#snapshots.set(snapshot.id, snapshot);
    return snapshot;
  }
}
