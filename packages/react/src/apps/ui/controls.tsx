import { AppWindow } from "lucide-react";
import { useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { useLabels } from "../../chat/labels.ts";
import type { Thread } from "../../thread/thread.ts";
import type { AppSession, Mode, SessionState } from "./app-session.ts";
import { AppName, Bar, type Names } from "./bar.tsx";
import { DockResizer, PipMover, PipResizer } from "./handles.tsx";
import { AskPrompt, BlockedNote, ConsentPrompt, CoveredAsk, Failure, Loading } from "./panels.tsx";
import { Seats } from "./seats.ts";
import { useDock } from "./use-dock.ts";
import { useDockMemory } from "./use-dock-memory.ts";
import { useFullscreen } from "./use-fullscreen.ts";
import { usePip } from "./use-pip.ts";

interface Parts extends Names {
  session: AppSession;
  state: SessionState;
  mode: Mode;
  /** Holds the bar, the frame and the prompts, and is what a mode moves. */
  pane: HTMLElement;
  thread?: Thread;
  hidden?: boolean;
}

const namesOf = ({ state, title, serverTitle }: Parts): Names => ({
  title: title || state.title || "",
  serverTitle: state.serverTitle ?? serverTitle,
});

/** Tab leaves a frame without a key event that the page could see, so the ends of full screen are fenced. */
function FocusFence({ pane, end }: { pane: HTMLElement; end: 0 | -1 }) {
  const wrap = () =>
    [...pane.querySelectorAll<HTMLElement>("button, iframe")]
      .filter((stop) => getComputedStyle(stop).visibility === "visible")
      .at(end)
      ?.focus();
  // biome-ignore lint/a11y: It only passes the focus on.
  return <span className="oriel-app-fence" tabIndex={0} onFocus={wrap} />;
}

/** Set here, so that the first download does not hold it. */
function useRole(pane: HTMLElement, mode: Mode, name: string): void {
  useLayoutEffect(() => {
    pane.role = mode === "fullscreen" ? "dialog" : "group";
    pane.ariaModal = mode === "fullscreen" ? "true" : null;
    pane.ariaLabel = name;
  }, [pane, mode, name]);
}

/** The line that stands in an app's place while it is closed or elsewhere. */
export function Placeholder(parts: Parts) {
  const { session, state, pane, hidden } = parts;
  const labels = useLabels();
  const button = useRef<HTMLButtonElement>(null);
  const closed = state.status === "closed";
  useLayoutEffect(() => {
    if (closed && pane.contains(document.activeElement)) button.current?.focus({ preventScroll: true });
  }, [closed, pane]);
  if (hidden || (!closed && state.seat === "inline")) return null;

  const bringBack = () => {
    if (closed) void session.restart();
    else session.update({ seat: "inline" });
    requestAnimationFrame(() => pane.focus({ preventScroll: true }));
  };
  const elsewhere = state.seat === "pip" ? labels.appPip : labels.appIsDocked;
  return (
    <div className="oriel-app-placeholder">
      <AppWindow />
      <AppName name={namesOf(parts).serverTitle} note={closed ? labels.appClosed : elsewhere} />
      <button type="button" className="oriel-text-button" ref={button} onClick={bringBack}>
        {closed ? labels.appReopen : labels.appBringBack}
      </button>
    </div>
  );
}

/** What comes before the frame: the bar and the handles. It also puts the pane where its mode says. */
export function Top(parts: Parts) {
  const { session, state, mode, pane, thread } = parts;
  const { status, seat, wantedMode } = state;
  const names = namesOf(parts);
  const seats = useMemo(() => new Seats(session, !!thread), [session, thread]);
  useLayoutEffect(() => seats.join(), [seats]);
  useEffect(() => {
    if (wantedMode && session.wasLive) seats.request(wantedMode);
  }, [session, seats, wantedMode]);
  useEffect(() => {
    if (status === "closed") session.update({ fullscreen: false });
  }, [session, status]);

  const [dockSize, resizeDock] = useDockMemory(session, seats, thread?.id);
  // Under full screen the dock keeps its room, so that nothing has moved on the way back.
  const layout = useDock(pane, seat === "docked" && status !== "closed" ? dockSize : undefined, mode === "fullscreen");
  const placePip = usePip(pane, mode === "pip");
  useFullscreen(pane, mode === "fullscreen", seats.leaveFullscreen);
  useRole(pane, mode, names.serverTitle);

  if (parts.hidden) return null;
  return (
    <>
      {mode === "fullscreen" && <FocusFence pane={pane} end={-1} />}
      <Bar
        {...names}
        mode={mode}
        seats={seats}
        failed={status === "failed"}
        inChat={!!thread}
        domains={state.domains}
        handle={mode === "pip" && <PipMover pane={pane} onPlace={placePip} />}
        onClose={session.close}
      >
        {mode === "fullscreen" && thread && <CoveredAsk session={session} onShow={seats.leaveFullscreen} />}
      </Bar>
      {mode === "pip" && <PipResizer pane={pane} onPlace={placePip} />}
      {mode === "docked" && layout && <DockResizer pane={pane} layout={layout} onResize={resizeDock} />}
    </>
  );
}

/** What comes after the frame, or stands in for it. */
export function Bottom(parts: Parts) {
  const { session, state, mode, pane } = parts;
  const name = namesOf(parts).serverTitle;
  const retry = () => {
    pane.focus({ preventScroll: true });
    void session.restart();
  };
  return (
    <>
      {state.status === "loading" && <Loading name={name} />}
      {state.status === "failed" && state.failure && (
        <Failure name={name} failure={state.failure} text={state.text} onRetry={retry} />
      )}
      {state.status === "ready" && state.blocked && <BlockedNote detail={state.blocked} />}
      {state.ask && <AskPrompt ask={state.ask} session={session} thread={parts.thread} pane={pane} />}
      {state.consent && !state.ask && <ConsentPrompt name={name} consent={state.consent} pane={pane} />}
      {mode === "fullscreen" && <FocusFence pane={pane} end={0} />}
    </>
  );
}
