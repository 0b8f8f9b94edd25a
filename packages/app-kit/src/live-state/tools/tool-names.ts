import { hash } from "node:crypto";
import type { Offer } from "./offers.ts";

/** The strictest rule among model providers: a letter or `_`, then letters, digits and `_`, 64 in all. */
const MAX_LENGTH = 64;
const MAX_REMEMBERED = 10_000;

const digest = (text: string) => hash("sha256", text, "hex");
const plain = (text: string) => text.replace(/[^A-Za-z0-9_]/g, "_");

/**
 * Gives each kind of offer a name for good. The first kind of an action is named after it. Any other adds a digest of
 * its own content, which is the same in every process. A name outlives its tool, so that a call which a model or a
 * person settled on earlier cannot come to mean something else.
 */
export class ToolNames {
  private readonly given: Map<string, string>;
  private readonly taken: Set<string>;
  private readonly prefix: string;
  private readonly isShared: boolean;

  constructor(
    prefix: string | undefined,
    reserved: readonly string[],
    given = new Map<string, string>(),
    isShared = false,
  ) {
    this.isShared = isShared;
    const isUsable = !prefix || (prefix === plain(prefix) && prefix.length <= 24);
    // Two prefixes must not become one by being cleaned or cut.
    const start = isUsable ? prefix : `${plain(prefix).slice(0, 19)}_${digest(prefix).slice(0, 4)}`;
    this.prefix = start ? `${start}__` : "";
    this.given = given;
    this.taken = new Set([...reserved, ...given.values()]);
  }

  nameOf({ key, action }: Offer): string {
    const id = digest(key);
    const known = this.given.get(id);
    if (known) return known;
    const bare = (this.prefix + plain(action)).replace(/^\d/, "_$&");
    const isFull = this.given.size >= MAX_REMEMBERED;
    // Once nothing more is remembered, the digest has to be long enough to be unique by itself.
    const withDigest = (digits: number) => `${bare.slice(0, MAX_LENGTH - digits - 1)}_${id.slice(0, digits)}`;
    if (isFull) return withDigest(24);
    const isFree = (name: string) => name.length <= MAX_LENGTH && !this.taken.has(name);
    // Processes meet the kinds in different orders, so none of them may give the bare name to the first.
    const name = (this.isShared ? [withDigest(10)] : [bare, withDigest(6)]).find(isFree) ?? withDigest(24);
    this.given.set(id, name);
    this.taken.add(name);
    return name;
  }
}
