import { Lexer, type MarkedToken, type Token } from "marked";
import { decodeEntities } from "./entities.ts";

const all = (tokens: Token[], separator = "") => tokens.map(wordsOf).join(separator);

function wordsOf(anyToken: Token): string {
  const token = anyToken as MarkedToken;
  if (token.type === "table") {
    return [token.header, ...token.rows].map((cells) => cells.map((cell) => all(cell.tokens)).join(", ")).join("\n");
  }
  if (token.type === "list") return token.items.map((item) => all(item.tokens, " ")).join("\n");
  if ("tokens" in token && token.tokens) return all(token.tokens);
  if (token.type === "text") return decodeEntities(token.text);
  return "text" in token ? token.text : "\n";
}

/** About ten minutes of speech. Laying out more, even unseen, would stall the page as a long reply ends. */
const MAX_LENGTH = 10_000;

/** Markdown without its marks, to be read out. */
export function plainText(markdown: string): string {
  const start = markdown.length > MAX_LENGTH ? `${markdown.slice(0, MAX_LENGTH)}…` : markdown;
  return all(Lexer.lex(start), " ").replace(/\s+/g, " ").trim();
}
