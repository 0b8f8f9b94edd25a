import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type MarkedToken, marked, type Token } from "marked";
import { globSync } from "tinyglobby";

export const ROOT = join(import.meta.dirname, "../..");

export interface Page {
  /** From the repository's root. */
  path: string;
  text: string;
  tokens: Token[];
}

export const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

export const pageOf = (path: string, text = read(path)): Page => ({ path, text, tokens: marked.lexer(text) });

/** Those of the given types, at any depth. */
export function find<Type extends MarkedToken["type"]>({ tokens }: { tokens: Token[] }, ...types: Type[]) {
  const found: Extract<MarkedToken, { type: Type }>[] = [];
  marked.walkTokens(tokens, (token) => {
    if (types.includes(token.type as Type)) found.push(token as never);
  });
  return found;
}

export const plainText = (parent: { tokens: Token[] }) =>
  find(parent, "text", "codespan", "escape")
    .map(({ text }) => text)
    .join("");

/** What a clone has, so that a link to a build's output fails here as it would for a reader. */
export const files = globSync("**", {
  cwd: ROOT,
  dot: true,
  ignore: ["**/{node_modules,dist,.next,.git,test-results}/**", "{data,packed}/**"],
});

// The changelog speaks of what is gone.
export const pages = files
  .filter((path) => path.endsWith(".md") && path !== "CHANGELOG.md")
  .map((path) => pageOf(path));
