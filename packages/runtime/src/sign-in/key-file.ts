import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { makeFolderFor } from "@oriel/app-kit/internal/database";

export const MIN_KEY_LENGTH = 32;

export const randomSecret = () => randomBytes(32).toString("base64url");

/** Makes the file if there is none. */
export function keyFromFile(path: string): string {
  if (!existsSync(path)) {
    makeFolderFor(path);
    // Linked into place, so that a process that starts at the same moment never reads half a key.
    const draft = `${path}.${randomSecret()}`;
    writeFileSync(draft, `${randomSecret()}\n`, { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  const key = readFileSync(path, "utf8").trim();
  if (key.length < MIN_KEY_LENGTH) throw new Error(`It holds fewer than ${MIN_KEY_LENGTH} characters.`);
  return key;
}
