import { CloudOff, MessagesSquare, Search, SearchX } from "lucide-react";
import { useCallback, useEffect, useRef } from "react";
import { Blank, Skeleton } from "../blank.tsx";
import { Button } from "../buttons.tsx";
import { useThreadList } from "../hooks.ts";
import { onArrows, onKeys } from "../keys.ts";
import { useLabels } from "../labels.ts";
import { Notice } from "../rows/notice.tsx";
import { useLatest } from "../use-latest.ts";
import { useOrielChat } from "../use-oriel-chat.ts";
import { groupByDate } from "./date-groups.ts";
import { ThreadItem } from "./thread-item.tsx";

export interface OrielThreadListProps {
  /** Called when the person has picked a thread. */
  onOpen?: (threadId: string) => void;
  /** Puts the focus in the search field. */
  autoFocus?: boolean;
}

export function ThreadList({ onOpen, autoFocus }: OrielThreadListProps) {
  const labels = useLabels();
  const { threadId, openThread } = useOrielChat();
  const list = useThreadList();
  const { items, status, search, setSearch, error } = list;
  const latestSearch = useLatest(search);
  const field = useRef<HTMLInputElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // On a phone the keyboard would cover the list.
    if (autoFocus && !matchMedia("(pointer: coarse)").matches) field.current?.focus();
  }, [autoFocus]);

  // The next visit starts with every thread.
  useEffect(
    () => () => {
      if (latestSearch.current) setSearch("");
    },
    [latestSearch, setSearch],
  );

  /** For a button that is about to go away. */
  const keepFocus = useCallback(() => scroller.current?.focus({ preventScroll: true }), []);
  // These keep their identity, so that a key or one more page does not render every thread again.
  const latestOnOpen = useLatest(onOpen);
  const open = useCallback(
    (id: string) => {
      openThread(id);
      latestOnOpen.current?.(id);
    },
    [openThread, latestOnOpen],
  );
  const remove = useCallback(
    (id: string) => {
      keepFocus();
      return list.remove(id);
    },
    [keepFocus, list.remove],
  );
  const again = () => {
    keepFocus();
    void list.load();
  };
  const blank = () => {
    if (status === "loading") return <Skeleton label={labels.loadingThreads} />;
    if (error) {
      return (
        <Blank icon={CloudOff} heading={labels.threadsFailed} text={labels.notice(error.code, error.text)} role="alert">
          <Button onClick={again}>{labels.tryAgain}</Button>
        </Blank>
      );
    }
    if (search.trim())
      return <Blank icon={SearchX} heading={labels.noMatches} text={labels.noMatchesText} role="status" />;
    return <Blank icon={MessagesSquare} heading={labels.noThreads} text={labels.noThreadsText} />;
  };

  return (
    <fieldset className="oriel-thread-list" onKeyDown={onArrows(".oriel-search-input, .oriel-thread-open")}>
      <label className="oriel-search">
        <Search />
        <input
          ref={field}
          className="oriel-search-input"
          type="search"
          aria-label={labels.searchThreads}
          placeholder={labels.searchThreads}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={search ? onKeys({ Escape: () => setSearch("") }) : undefined}
        />
      </label>
      {items.length > 0 && error && (
        <div className="oriel-thread-problem" role="alert">
          <Notice {...error} />
        </div>
      )}
      <div className="oriel-thread-scroll" ref={scroller} tabIndex={-1} aria-busy={status === "loading"}>
        {items.length === 0 && blank()}
        {groupByDate(items, new Date()).map(([group, threads]) => (
          <div key={group}>
            <h3 className="oriel-thread-group">{labels[group]}</h3>
            <ul className="oriel-thread-items">
              {threads.map((thread) => (
                <ThreadItem
                  key={thread.id}
                  thread={thread}
                  group={group}
                  current={thread.id === threadId}
                  onOpen={open}
                  onRename={list.rename}
                  onDelete={remove}
                />
              ))}
            </ul>
          </div>
        ))}
        {list.hasMore && items.length > 0 && (
          <Button
            className="oriel-more"
            aria-busy={status === "loading"}
            onClick={() => {
              [...(scroller.current?.querySelectorAll<HTMLElement>(".oriel-thread-open") ?? [])].at(-1)?.focus();
              void list.loadMore();
            }}
          >
            {labels.moreThreads}
          </Button>
        )}
      </div>
    </fieldset>
  );
}
