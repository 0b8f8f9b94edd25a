import * as grammars from "@speed-highlight/core/languages";
import { type ShjLanguageData, tokenizeWith } from "@speed-highlight/core/tokenize";
import { Fragment, type ReactNode } from "react";
import { Kept } from "./kept.tsx";

/** Longer code stays plain, since a streaming block is coloured anew as it grows. */
const MAX_LENGTH = 30_000;
/** About how many characters of whole lines share a box, which the browser lays out and paints only when it changes. */
const PART_LENGTH = 1000;

const ALIASES = {
  bash: "sh shell zsh console",
  c: "cpp c++ h objc",
  css: "scss less",
  diff: "patch",
  docker: "dockerfile",
  go: "golang",
  html: "vue svelte",
  java: "kotlin kt csharp cs c# scala",
  js: "javascript jsx mjs cjs",
  json: "jsonc json5",
  make: "makefile",
  md: "markdown",
  pl: "perl",
  py: "python",
  rs: "rust",
  sql: "postgresql mysql sqlite",
  ts: "typescript tsx",
  xml: "svg",
  yaml: "yml",
};

const languages: Record<string, ShjLanguageData> = Object.assign(Object.create(null), grammars);
for (const [name, aliases] of Object.entries(ALIASES)) {
  for (const alias of aliases.split(" ")) languages[alias] = languages[name] as ShjLanguageData;
}

type Piece = [text: string, type?: string];

/** Cuts the code at line breaks, which belong to neither side. */
function partsOf(code: string, grammar?: ShjLanguageData): Piece[][] {
  let part: Piece[] = [];
  const parts = [part];
  let [start, offset] = [0, 0];
  const add = (text: string, type?: string) => {
    let from = 0;
    for (let cut = text.indexOf("\n"); cut >= 0; cut = text.indexOf("\n", cut + 1)) {
      // A box would drop an empty last line.
      if (offset + cut - start < PART_LENGTH || code[offset + cut - 1] === "\n") continue;
      part.push([text.slice(from, cut), type]);
      part = [];
      parts.push(part);
      from = cut + 1;
      start = offset + from;
    }
    if (from < text.length) part.push([text.slice(from), type]);
    offset += text.length;
  };
  if (grammar && code.length <= MAX_LENGTH) tokenizeWith(code, grammar, add, { languages });
  else add(code);
  return parts;
}

const renderPiece = ([text, type]: Piece, index: number) =>
  type ? (
    <span key={index} className="oriel-token" data-token={type}>
      {text}
    </span>
  ) : (
    text
  );

/** The same text, with its tokens in spans that the theme colours. */
export function highlight(code: string, language: string): ReactNode {
  return partsOf(code, languages[language.toLowerCase()]).map((part, index) => (
    <Fragment key={index}>
      {index > 0 && "\n"}
      <span className="oriel-code-part">
        <Kept source={JSON.stringify(part)} render={() => part.map(renderPiece)} />
      </span>
    </Fragment>
  ));
}
