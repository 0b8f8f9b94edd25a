import type { AppFailure } from "@oriel/runtime/wire";
import { CircleAlert, LoaderCircle, ShieldAlert } from "lucide-react";
import { useEffect, useId, useState } from "react";
import { OnDemandAsk } from "../../asks/on-demand-ask.tsx";
import { ChatContext } from "../../chat/chat-context.ts";
import { useLabels } from "../../chat/labels.ts";
import { useStore } from "../../core/use-store.ts";
import { awaitsAnswer } from "../../thread/rows.ts";
import type { Thread } from "../../thread/thread.ts";
import type { AppAsk, Consent } from "../app-types.ts";
import type { AppSession } from "./app-session.ts";

const STAGES = {
  resource: "appStageResource",
  type: "appStageType",
  sandbox: "appStageSandbox",
  blocked: "appStageBlocked",
  script: "appStageScript",
  handshake: "appStageHandshake",
} as const;

const QUESTIONS = {
  message: ["appAsksMessage", "appAllowMessage"],
  link: ["appAsksLink", "appAllowLink"],
  download: ["appAsksDownload", "appAllowDownload"],
  tool: ["appAsksTool", "appAllow"],
  sampling: ["appAsksSampling", "appAllow"],
} as const;

function Quote({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: It scrolls, so the keyboard has to reach it.
    <p className="oriel-app-quote" dir="auto" tabIndex={0}>
      {text}
    </p>
  );
}

export function Loading({ name }: { name: string }) {
  return (
    <p className="oriel-app-loading">
      <LoaderCircle />
      {useLabels().appOpening(name)}
    </p>
  );
}

export function Failure(props: { name: string; failure: AppFailure; text?: string; onRetry(): void }) {
  const labels = useLabels();
  return (
    <div className="oriel-app-failure">
      <p className="oriel-app-heading">
        <CircleAlert />
        {labels.appFailed(props.name)}
      </p>
      <p className="oriel-app-cause">
        <span className="oriel-app-tag">{labels[STAGES[props.failure.stage]]}</span> <bdi>{props.failure.message}</bdi>
      </p>
      {props.text && <span className="oriel-caption">{labels.appResult}</span>}
      {props.text && <Quote text={props.text} />}
      <div className="oriel-actions">
        <button type="button" className="oriel-button" onClick={props.onRetry}>
          {labels.appRetry}
        </button>
      </div>
    </div>
  );
}

/** Whether too little of the pane is on screen to hold a question. */
function useOutOfSight(pane: HTMLElement): boolean {
  const [outOfSight, setOutOfSight] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setOutOfSight(!entries.at(-1)?.isIntersecting), {
      root: pane.closest(".oriel-viewport"),
      rootMargin: "-48px 0px",
    });
    observer.observe(pane);
    return () => observer.disconnect();
  }, [pane]);
  return outOfSight;
}

export function ConsentPrompt({ name, consent, pane }: { name: string; consent: Consent; pane: HTMLElement }) {
  const labels = useLabels();
  const id = useId();
  const [question, allow] = QUESTIONS[consent.kind];
  const answer = (allowed: boolean) => {
    // The button is about to go, and the focus would fall out of the app.
    pane.focus({ preventScroll: true });
    consent.answer(allowed);
  };
  return (
    <fieldset
      className="oriel-app-consent"
      aria-labelledby={id}
      data-oriel-consent={consent.kind}
      data-away={useOutOfSight(pane) || undefined}
    >
      <p className="oriel-app-heading" id={id} role="alert">
        {labels[question](name)}
      </p>
      <Quote text={consent.text} />
      <div className="oriel-actions">
        <button type="button" className="oriel-button" data-primary="" onClick={() => answer(true)}>
          {labels[allow]}
        </button>
        <button type="button" className="oriel-button" onClick={() => answer(false)}>
          {labels.appDismiss}
        </button>
      </div>
    </fieldset>
  );
}

interface AskPromptProps {
  ask: AppAsk;
  session: AppSession;
  thread?: Thread;
  pane: HTMLElement;
}

export function AskPrompt({ ask, session, thread, pane }: AskPromptProps) {
  return (
    <div className="oriel-app-consent" data-ask="" data-away={useOutOfSight(pane) || undefined}>
      {/* An `AppView` may have a connection of its own. */}
      <ChatContext.Provider value={session.chat}>
        <OnDemandAsk key={ask.row.id} {...ask} thread={thread} />
      </ChatContext.Provider>
    </div>
  );
}

/** Full screen covers the transcript and silences its live region, so a turn would wait there unnoticed. */
export function CoveredAsk({ session, onShow }: { session: AppSession; onShow(): void }) {
  const labels = useLabels();
  if (!useStore(session.chat.state, ({ rows }) => awaitsAnswer(rows))) return null;
  return (
    <span className="oriel-app-question" role="alert">
      <button type="button" className="oriel-button" data-primary="" onClick={onShow}>
        {labels.appCoversAsk}
      </button>
    </span>
  );
}

export function BlockedNote({ detail }: { detail: string }) {
  return (
    <p className="oriel-app-blocked" title={detail}>
      <ShieldAlert />
      <span className="oriel-app-line">{useLabels().appBlocked(detail)}</span>
    </p>
  );
}
