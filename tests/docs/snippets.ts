import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { files, find, type Page, ROOT, read } from "./pages.ts";

export interface Snippet {
  path: string;
  /** The line of the page on which the code begins. */
  line: number;
  code: string;
}

const GAP = /^\s*(?:\/\/|#) …$/m;

const unindented = (text: string) => `\n${text.trim().replace(/^[ \t]+|\r/gm, "")}\n`;

function quotes(code: string, file: string): boolean {
  const whole = unindented(read(file));
  let from = 0;
  for (const part of code.split(GAP).filter((part) => part.trim())) {
    const at = whole.indexOf(unindented(part), from);
    if (at < 0) return false;
    from = at + unindented(part).length - 1;
  }
  return true;
}

function blocksOf(page: Page) {
  return find(page, "code").map(({ raw, lang = "", text }) => ({
    path: page.path,
    // A block in a list has lost its indentation, and its lines are then counted from its own start.
    line: page.text.slice(0, Math.max(0, page.text.indexOf(raw))).split("\n").length + 1,
    code: text,
    isTypeScript: /^(tsx?|typescript)\b/.test(lang),
    file: lang.match(/\bfile=(\S+)/)?.[1],
  }));
}

/** The blocks with `file=PATH` that are not lines of that file. */
export const staleQuotes = (page: Page): string[] =>
  blocksOf(page)
    .filter(({ file, code }) => file && !(files.includes(file) && quotes(code, file)))
    .map(({ path, line, file }) => `${path}:${line} ${file}`);

/** The TypeScript blocks that quote no file. */
export const snippetsOf = (page: Page): Snippet[] =>
  blocksOf(page).filter(({ isTypeScript, file }) => isTypeScript && !file);

/** Compiles each as a module against the built packages, and gives the errors by page and line. */
export function typeErrors(snippets: Snippet[]): string[] {
  // Inside the repository, where imports resolve.
  const parent = join(import.meta.dirname, "dist");
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "snippets-"));
  try {
    for (const [index, { line, code }] of snippets.entries()) {
      writeFileSync(join(folder, `${index}.tsx`), "\n".repeat(line - 1) + code);
    }
    const config = {
      extends: join(ROOT, "tsconfig.base.json"),
      compilerOptions: { composite: false, noEmit: true, moduleDetection: "force" },
      include: ["*.tsx", "../../context.ts", "../../styles.d.ts"],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--pretty", "false"];
    const { stdout, stderr } = spawnSync(process.execPath, tsc, { cwd: folder, encoding: "utf8" });
    return (stdout + stderr)
      .split(/\n(?! )/)
      .filter(Boolean)
      .map((error) => error.replace(/^(\d+)\.tsx\((\d+),\d+\):/, (_, at, line) => `${snippets[at]?.path}:${line}`));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
