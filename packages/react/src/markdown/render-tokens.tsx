import type { MarkedToken, Token, Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";
import { SCROLLS } from "../chat/keys.ts";
import { useLabels } from "../chat/labels.ts";
import { linkUrl, webUrl } from "../core/safe-url.ts";
import { CodeBlock } from "./code-block.tsx";
import { decodeEntities } from "./entities.ts";
import { Kept } from "./kept.tsx";
import { RemoteImage } from "./remote-image.tsx";

/** Tokens have no identity beyond their place, so they are passed as positional children, which need no keys. */
const inOrder = (nodes: ReactNode[]) => createElement(Fragment, null, ...nodes);

const renderAll = (tokens: Token[]) => inOrder(tokens.map(renderToken));

/** An item's own text does not say whether its list has blank lines, which give every item a paragraph. */
export const renderBlocks = (tokens: Token[]) =>
  tokens.map((token, index) => (
    <Kept
      key={index}
      source={"loose" in token && token.loose ? `\n${token.raw}` : token.raw}
      render={() => renderToken(token)}
    />
  ));

function Task({ done }: { done: boolean }) {
  const labels = useLabels();
  return <input type="checkbox" aria-label={done ? labels.taskDone : labels.taskOpen} checked={done} disabled />;
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const line = (tag: "th" | "td", cells: Tokens.TableCell[]) => (
    <tr>{inOrder(cells.map((cell) => createElement(tag, { "data-align": cell.align }, renderAll(cell.tokens))))}</tr>
  );
  return (
    <figure {...SCROLLS}>
      <table>
        <thead>{line("th", header)}</thead>
        <tbody>
          {rows.map((cells, index) => (
            <Kept
              key={index}
              source={cells.map(({ align, text }) => `${align} ${text}`).join("\n")}
              render={() => line("td", cells)}
            />
          ))}
        </tbody>
      </table>
    </figure>
  );
}

function renderLink({ href, tokens }: Tokens.Link): ReactNode {
  const url = linkUrl(decodeEntities(href));
  if (!url) return renderAll(tokens);
  // An image's own button cannot sit inside a link.
  const label = tokens.map((token) => (token.type === "image" ? token.text || url.host : renderToken(token)));
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer">
      {inOrder(label)}
    </a>
  );
}

/** Turns a token into elements. Nothing here sets HTML: markup in a reply is shown as the text that it is. */
function renderToken(anyToken: Token): ReactNode {
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{renderAll(token.tokens)}</p>;
    case "heading":
      // The chat's own title is an h2.
      return createElement(`h${Math.min(token.depth + 2, 6)}`, null, renderAll(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return createElement(token.type, null, renderAll(token.tokens));
    case "hr":
    case "br":
      return createElement(token.type);
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{renderBlocks(token.items)}</ol>
      ) : (
        <ul>{renderBlocks(token.items)}</ul>
      );
    case "list_item":
      return <li data-task={token.task || undefined}>{renderAll(token.tokens)}</li>;
    case "checkbox":
      return <Task done={token.checked} />;
    case "table":
      return renderTable(token);
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return renderLink(token);
    case "image": {
      const url = webUrl(decodeEntities(token.href));
      return url ? <RemoteImage url={url} alt={token.text} /> : token.text;
    }
    case "html":
      // The only way to break a line in a table's cell.
      if (/^<br\s*\/?>$/i.test(token.raw)) return <br />;
      return token.block ? <p>{token.raw}</p> : token.raw;
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case "escape":
      return token.text;
    default:
      return anyToken.raw;
  }
}
