import { ArrowDown } from "lucide-react";
import { useEffect } from "react";
import { useDockedRow } from "../../apps/ui/use-docked-row.ts";
import { useStore } from "../../core/use-store.ts";
import { awaitsAnswer, isOpenAsk, type Row } from "../../thread/rows.ts";
import { Skeleton } from "../blank.tsx";
import { Button, IconButton } from "../buttons.tsx";
import { useChat } from "../chat-context.ts";
import { useTranscript } from "../hooks.ts";
import { SCROLLS } from "../keys.ts";
import { useLabels } from "../labels.ts";
import { Notice } from "../rows/notice.tsx";
import { Slot } from "../slot.tsx";
import { useLatest } from "../use-latest.ts";
import { EmptyState, FailedState, type Suggestion } from "./empty-state.tsx";
import { PlacedRow } from "./placed-row.tsx";
import type { Place } from "./row-window.ts";
import { isDelivered, replyAt } from "./turns.ts";
import { useRowWindow } from "./use-row-window.ts";

export interface OrielTranscriptProps {
  /** Prompts offered in an empty thread. */
  suggestions?: readonly Suggestion[];
}

const showsWork = (row: Row | undefined) => isOpenAsk(row) || (row?.type === "tool" && row.status === "running");

function Transcript({ suggestions }: OrielTranscriptProps) {
  const chat = useChat();
  const labels = useLabels();
  const { rows, phase, problem, hasEarlier, isLoadingEarlier, earlierProblem, loadEarlier } = useTranscript();
  const { viewport, content, away, shown, toLatest } = useRowWindow(rows, () => {
    if (hasEarlier && !isLoadingEarlier && !earlierProblem) void loadEarlier();
  });

  useDockedRow();

  const ownMessageId = rows.findLast((row) => row.type === "user")?.id;
  const jump = useLatest(toLatest);
  useEffect(() => {
    if (ownMessageId) jump.current();
  }, [ownMessageId, jump]);

  const last = rows.findLast(isDelivered);
  const running = phase === "running";
  const retry = phase === "idle" ? chat.retry : undefined;
  // The card is the way on, so the turn offers neither Retry nor Regenerate.
  const isAsking = awaitsAnswer(rows);
  const atEnd = rows.length > 0 && shown.end === rows.length;
  const busyOnScreen =
    last?.type === "assistant" ||
    last?.type === "reasoning" ||
    shown.places.some(({ index }) => showsWork(rows[index]));

  const place = ({ key, index, parked }: Place) => {
    const row = rows[index] as Row;
    const over = row === last ? !running && !isAsking : rows[index + 1]?.type === "user";
    const ends = over && !parked && row.type !== "user";
    return (
      <PlacedRow
        key={key}
        row={row}
        index={index}
        parked={parked}
        streaming={row === last && running}
        onRetry={row === last && !problem && !isAsking ? retry : undefined}
        ends={ends ? (row === last && ownMessageId ? "thread" : "turn") : undefined}
        replyId={ends ? replyAt(rows, index).at(-1)?.id : undefined}
      />
    );
  };
  const blank = () => {
    if (phase !== "idle") return <Skeleton label={labels.loadingChat} />;
    if (problem) return <FailedState problem={problem} />;
    return (
      <Slot name="Empty" props={{}}>
        <EmptyState suggestions={suggestions} />
      </Slot>
    );
  };
  const jumpDown = () => {
    toLatest();
    viewport.current?.focus({ preventScroll: true });
  };

  return (
    <div className="oriel-body">
      {/* A log is live by default, and would read out each token and each page of history. */}
      <div
        className="oriel-viewport"
        ref={viewport}
        role="log"
        aria-live="off"
        aria-label={labels.conversation}
        {...SCROLLS}
      >
        <div className="oriel-rows" ref={content}>
          {rows.length === 0 && blank()}
          {hasEarlier && shown.start === 0 && (
            <div className="oriel-head">
              {earlierProblem && (
                <div role="alert">
                  <Notice {...earlierProblem} />
                </div>
              )}
              <Button className="oriel-more" aria-busy={isLoadingEarlier} onClick={() => void loadEarlier()}>
                {labels.loadEarlier}
              </Button>
            </div>
          )}
          {shown.places.map(place)}
          <div className="oriel-tail">
            {atEnd && problem && <Notice {...problem} onRetry={retry} />}
            {atEnd && running && !problem && !busyOnScreen && (
              <span className="oriel-working" role="img" aria-label={labels.working} />
            )}
          </div>
        </div>
      </div>
      {away && <IconButton className="oriel-jump" icon={ArrowDown} label={labels.jumpToLatest} onClick={jumpDown} />}
    </div>
  );
}

/** The open thread, scrolling. It renders the rows around the reader, and loads history as they scroll up. */
export function OrielTranscript(props: OrielTranscriptProps) {
  const threadId = useStore(useChat().state, (thread) => thread.threadId);
  return <Transcript key={threadId} {...props} />;
}
