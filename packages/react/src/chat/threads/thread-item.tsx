import type { ThreadSummary } from "@oriel/runtime/wire";
import { Pencil, Trash2 } from "lucide-react";
import { memo, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "../buttons.tsx";
import { onKeys } from "../keys.ts";
import { useLabels } from "../labels.ts";
import type { DateGroup } from "./date-groups.ts";

interface ThreadItemProps {
  thread: ThreadSummary;
  group: DateGroup;
  current: boolean;
  onOpen(threadId: string): void;
  onRename(threadId: string, title: string): unknown;
  onDelete(threadId: string): unknown;
}

/** An excerpt is cut from the middle of Markdown and cannot be parsed, so only its loudest marks are dropped. */
const MARKS = /\*\*|```\w*|`|\|(?: ?:?-+:?(?= ?\|))?/g;

function TitleField({ title, onDone }: { title: string; onDone(title: string, byKey: boolean): void }) {
  const labels = useLabels();
  const [text, setText] = useState(title);
  const done = useRef(false);
  // Leaving by a key also blurs the field.
  const finish = (result: string, byKey: boolean) => {
    if (done.current) return;
    done.current = true;
    onDone(result.trim(), byKey);
  };
  return (
    <input
      // biome-ignore lint/a11y/noAutofocus: it takes the place of the button that was pressed
      autoFocus
      className="oriel-thread-field"
      dir="auto"
      aria-label={labels.threadTitle}
      maxLength={200}
      value={text}
      onFocus={({ target }) => target.select()}
      onChange={(event) => setText(event.target.value)}
      onBlur={() => finish(text, false)}
      onKeyDown={onKeys({ Enter: () => finish(text, true), Escape: () => finish(title, true) })}
    />
  );
}

export const ThreadItem = memo(function ThreadItem({
  thread,
  group,
  current,
  onOpen,
  onRename,
  onDelete,
}: ThreadItemProps) {
  const labels = useLabels();
  const item = useRef<HTMLLIElement>(null);
  const [task, setTask] = useState<"rename" | "delete">();
  const title = thread.title || labels.untitled;

  const back = () => {
    flushSync(() => setTask(undefined));
    item.current?.querySelector("button")?.focus();
  };
  const renamed = (text: string, byKey: boolean) => {
    if (text && text !== thread.title) onRename(thread.id, text);
    if (byKey) back();
    else setTask(undefined);
  };
  const remove = () => {
    setTask(undefined);
    onDelete(thread.id);
  };

  return (
    <li ref={item} className="oriel-thread" data-oriel-thread={thread.id} data-current={current || undefined}>
      {task === "rename" && <TitleField title={thread.title} onDone={renamed} />}
      {task === "delete" && (
        <div
          className="oriel-confirm"
          role="alertdialog"
          aria-label={labels.confirmDelete(title)}
          onKeyDown={onKeys({ Escape: back })}
        >
          <p className="oriel-confirm-text">{labels.confirmDelete(title)}</p>
          <Button autoFocus onClick={back}>
            {labels.cancel}
          </Button>
          <Button data-danger="" onClick={remove}>
            {labels.delete}
          </Button>
        </div>
      )}
      {!task && (
        <>
          <Button className="oriel-thread-open" aria-current={current} onClick={() => onOpen(thread.id)}>
            <span className="oriel-thread-title" dir="auto">
              {title}
            </span>
            <time className="oriel-thread-time" dir="auto" dateTime={new Date(thread.updatedAt).toISOString()}>
              {labels.threadTime(new Date(thread.updatedAt), group === "today" || group === "yesterday")}
            </time>
            {thread.excerpt && (
              <span className="oriel-thread-excerpt" dir="auto">
                {thread.excerpt.replace(MARKS, "")}
              </span>
            )}
          </Button>
          <div className="oriel-thread-actions">
            <IconButton icon={Pencil} label={labels.renameThread(title)} onClick={() => setTask("rename")} />
            <IconButton icon={Trash2} label={labels.deleteThread(title)} onClick={() => setTask("delete")} />
          </div>
        </>
      )}
    </li>
  );
});
