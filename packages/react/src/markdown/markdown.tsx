import type { Token } from "marked";
import { memo, useState } from "react";
import { growingLexer, lex } from "./lex.ts";
import { closeOpenMarks } from "./open-marks.ts";
import { renderToken } from "./render-tokens.tsx";

const Block = memo(
  ({ token }: { token: Token; definitions: string }) => renderToken(token),
  // A link's definition may arrive after the block that uses it.
  (before, after) => before.token.raw === after.token.raw && before.definitions === after.definitions,
);

/** GitHub-flavoured markdown. While it streams, only the last block is read and rendered again. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [lexGrowing] = useState(growingLexer);
  const { tokens, links } = streaming ? lexGrowing(closeOpenMarks(text)) : lex(text);
  const definitions = JSON.stringify(links);
  return tokens.map((token, index) => <Block key={index} token={token} definitions={definitions} />);
}
