import { hash } from "node:crypto";
import { MAX_ID_LENGTH, serverIdSchema } from "../partners/config/server-config.ts";

const HASH_LENGTH = 6;

/** A valid id for any name. It depends on that name alone, since stored apps and approvals find their server by it. */
export function serverIdFor(name: string): string {
  if (serverIdSchema.safeParse(name).success) return name;
  const words = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const slug = (words.match(/[a-zA-Z0-9]+/g) ?? []).join("-").replace(/^(?![a-zA-Z])/, "mcp-");
  const losesLetters = /(?![a-zA-Z0-9])[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(words);
  if (slug.length <= MAX_ID_LENGTH && !losesLetters && !slug.endsWith("-")) return slug;
  const suffix = hash("sha256", name, "hex").slice(0, HASH_LENGTH);
  // The end of a name such as "github.com/owner/repository/src/files" says the most.
  const end = slug.slice(HASH_LENGTH + 1 - MAX_ID_LENGTH).replace(/^[^a-zA-Z]+|-$/g, "");
  return `${end || "mcp"}-${suffix}`;
}
