import { Lexer, type Links, type Token } from "marked";

export interface Lexed {
  tokens: Token[];
  links: Links;
}

export function lex(text: string): Lexed {
  const tokens = Lexer.lex(text, { gfm: true, breaks: true });
  return { tokens, links: tokens.links };
}

/** Gives the same as `lex` for each state of a growing text, but reads only the blocks that may still change. */
export function growingLexer(): (text: string) => Lexed {
  let settledText = "";
  let settled: Token[] = [];
  return (text) => {
    if (!text.startsWith(settledText)) [settledText, settled] = ["", []];
    const rest = text.slice(settledText.length);
    const { tokens, links } = lex(rest);
    // A link's definition reaches back into settled blocks.
    if (Object.keys(links).length > 0) return settledText ? lex(text) : { tokens, links };
    const all = settled.concat(tokens);
    // After a blank line, the whole first line of a block shows that it does not continue the one before.
    const open = tokens.findLastIndex(
      ({ raw }, index) => tokens[index - 1]?.raw.endsWith("\n\n") && (raw.includes("\n") || tokens[index + 1]),
    );
    const done = tokens.slice(0, Math.max(open, 0));
    const doneText = done.map(({ raw }) => raw).join("");
    // The lexer rewrites a few things, such as carriage returns, and then its tokens do not say where they end.
    if (rest.startsWith(doneText)) [settledText, settled] = [settledText + doneText, settled.concat(done)];
    return { tokens: all, links };
  };
}
