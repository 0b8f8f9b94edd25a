import { mkdirSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";

/**
 * Makes the folder for a database or its key. The default one is inside the product's repository, where `git add .`
 * would publish every conversation. A folder that exists is the product's, and is left alone.
 */
export function makeFolderFor(file: string): void {
  const { dir, name } = parse(file);
  if (!dir || !mkdirSync(dir, { recursive: true })) return;
  // Not `*`, since the product may put files of its own here later.
  writeFileSync(join(dir, ".gitignore"), `/.gitignore\n/${name}\n/${name}[.-]*\n`);
}
