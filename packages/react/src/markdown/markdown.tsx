import { Fragment, useState } from "react";
import { growingLexer } from "./lex.ts";
import { closeOpenMarks } from "./open-marks.ts";
import { renderBlocks } from "./render-tokens.tsx";

/** GitHub-flavoured markdown. While it streams, only the last block, item or row is rendered again. */
export function Markdown({ text, streaming = false }: { text: string; streaming?: boolean }) {
  const [lex] = useState(growingLexer);
  const tokens = lex(streaming ? closeOpenMarks(text) : text);
  // A link's definition may arrive after the block that uses it.
  return <Fragment key={JSON.stringify(tokens.links)}>{renderBlocks(tokens)}</Fragment>;
}
