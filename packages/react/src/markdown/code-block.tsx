import { useDeferredValue, useMemo } from "react";
import { CopyButton } from "../chat/copy-button.tsx";
import { SCROLLS } from "../chat/keys.ts";
import { useLabels } from "../chat/labels.ts";
import { Slot } from "../chat/slot.tsx";
import { useOnDemand } from "../chat/use-on-demand.ts";

const loadHighlighter = () => import("./highlight.tsx");
/** The highlighter also cuts code into parts, without which all of it is laid out again as it grows. */
const LONG = 2000;

interface CodeProps {
  code: string;
  language: string;
}

function Code({ code, language }: CodeProps) {
  const labels = useLabels();
  const highlighter = useOnDemand(loadHighlighter, language !== "" || code.length > LONG).code;
  // Colouring a long block gives way to typing.
  const shown = useDeferredValue(code);
  const content = useMemo(() => highlighter?.highlight(shown, language) ?? shown, [highlighter, shown, language]);
  return (
    <div className="oriel-code" dir="ltr">
      <div className="oriel-code-bar" data-language={language}>
        <CopyButton label={labels.copyCode} text={() => code} />
      </div>
      <pre className="oriel-code-lines" {...SCROLLS}>
        <code className="oriel-code-text">{content}</code>
      </pre>
    </div>
  );
}

export function CodeBlock(props: CodeProps) {
  return (
    <div className="oriel-slot">
      <Slot name="CodeBlock" props={props}>
        <Code {...props} />
      </Slot>
    </div>
  );
}
