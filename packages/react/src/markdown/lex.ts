import { Lexer, type Token, type TokensList } from "marked";

const newLexer = () => new Lexer({ gfm: true, breaks: true });

export const lex = (text: string): TokensList => newLexer().lex(text);

/** Gives the same as `lex` for each state of a growing text, but reads only the parts that may still change. */
export function growingLexer(): (text: string) => TokensList {
  let settledText = "";
  let settled: Token[] = [];
  let spans = new Map<string, Token[]>();
  return (written) => {
    const text = written.replace(/\r\n?/g, "\n");
    if (!text.startsWith(settledText)) [settledText, settled] = ["", []];
    const rest = text.slice(settledText.length);
    const lexer = newLexer();
    const { tokens } = lexer;
    lexer.blockTokens(rest, tokens);
    // A link's definition reaches back into settled blocks.
    if (Object.keys(tokens.links).length > 0) return lex(text);

    // The finished items and cells of an open list or table keep their spans.
    const known = spans;
    spans = new Map();
    for (const { src, tokens: into } of lexer.inlineQueue) {
      lexer.state.inRawBlock = lexer.state.inLink = false;
      const found = known.get(src) ?? lexer.inlineTokens(src);
      spans.set(src, found);
      for (const span of found) into.push(span);
    }

    const all = Object.assign(settled.concat(tokens), { links: tokens.links });
    // After a blank line, the whole first line of a block shows that it does not continue the one before.
    const open = tokens.findLastIndex(
      ({ raw }, index) => tokens[index - 1]?.raw.endsWith("\n\n") && (raw.includes("\n") || tokens[index + 1]),
    );
    const done = tokens.slice(0, Math.max(open, 0));
    const doneText = done.map(({ raw }) => raw).join("");
    // The lexer rewrites a few blocks, and then their tokens do not say where they end.
    if (rest.startsWith(doneText)) [settledText, settled] = [settledText + doneText, settled.concat(done)];
    return all;
  };
}
