import { useCallback, useContext, useEffect, useRef, useState } from "react";
import type { z } from "zod";
import type { Action, Actions } from "../actions/define-action.ts";
import { asError, failureOf } from "../client/over-mcp.ts";
import { ACTION_META } from "../client/wire.ts";
import { OrielError } from "../errors.ts";
import { type Connection, FrameContext, useConnection } from "./context.tsx";

export interface Outcome<Data> {
  data?: Data;
  /** Its message is fit to show. */
  error?: OrielError;
}

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

function useRead(name: string, input: unknown = {}) {
  const connection = useConnection();
  const question = JSON.stringify([name, input]);
  const [answer, setAnswer] = useState<Outcome<unknown> & { question?: string; connection?: Connection }>({});

  useEffect(() => {
    const life = new AbortController();
    const [action, given] = JSON.parse(question);
    let last: Outcome<unknown> = {};
    // A watcher refreshes one at a time, so an older answer never follows a newer one.
    const watcher = connection.watch(async () => {
      const next: Outcome<unknown> = await connection.call(action, given, { signal: life.signal }).then(
        (data) => ({ data }),
        (cause) => {
          const error = asError(cause);
          // What was read stays through a failure, unless the person may no longer see it.
          return { data: [401, 403].includes(error.status) ? undefined : last.data, error };
        },
      );
      if (life.signal.aborted || isSame([next.data, next.error?.message], [last.data, last.error?.message])) return;
      last = next;
      setAnswer({ ...next, question, connection });
    });
    watcher.now();
    return () => {
      life.abort();
      watcher.stop();
    };
  }, [connection, question]);

  const isCurrent = answer.question === question && answer.connection === connection;
  const { data, error } = isCurrent ? answer : ({} as Outcome<unknown>);
  return { data, error, isLoading: !isCurrent };
}

function useAction(name: string) {
  const connection = useConnection();
  const [outcome, setOutcome] = useState<Outcome<unknown>>({});
  const [running, setRunning] = useState(0);
  const latest = useRef(0);

  const run = useCallback(
    async (input: unknown = {}) => {
      const turn = ++latest.current;
      setOutcome({});
      setRunning((count) => count + 1);
      const ended: Outcome<unknown> = await connection.call(name, input).then(
        (data) => ({ data }),
        (cause) => ({ error: asError(cause) }),
      );
      setRunning((count) => count - 1);
      if (turn === latest.current) setOutcome(ended);
      // Also after a failure, since the action may have written before it.
      connection.refreshAll();
      return ended;
    },
    [connection, name],
  );
  return { ...outcome, run, isPending: running > 0 };
}

function useOpening(name: string) {
  const frame = useContext(FrameContext);
  const tool = frame?.look.toolInfo?.tool;
  const action = tool?._meta?.[ACTION_META];
  // A host may drop `_meta` and put a prefix before the name, or name no tool.
  const isOther = action ? action !== name : tool?.name.endsWith(name) === false;
  if (!frame || isOther) return {};
  const { input, result, isCancelled } = frame;
  if (result) return result.isError ? { input, error: failureOf(result) } : { input, data: result.structuredContent };
  return { input, error: isCancelled ? new OrielError("cancelled", "The call was cancelled.") : undefined };
}

type InputOf<One extends Action> = z.input<One["input"]>;
type OutputOf<One extends Action> = Awaited<ReturnType<One["run"]>>;
/** The input may be left out when it has no required field. */
type Given<One extends Action> =
  Record<string, never> extends InputOf<One> ? [input?: InputOf<One>] : [input: InputOf<One>];

type Callable<All extends Actions> = {
  [Name in keyof All & string]: All[Name]["audience"][number] extends "model" ? never : Name;
}[keyof All & string];

/** A read is repeated unasked, so it must change nothing and need no person. */
type Readable<All extends Actions> = {
  [Name in Callable<All>]: [All[Name]["effect"], "app"] extends ["read", All[Name]["audience"][number]] ? Name : never;
}[Callable<All>];

export interface Hooks<All extends Actions> {
  /** Reads now, and again whenever the user's state changes. An answer to an earlier input is never shown. */
  useRead<Name extends Readable<All>>(
    name: Name,
    ...input: Given<All[Name]>
  ): Outcome<OutputOf<All[Name]>> & { isLoading: boolean };
  /** `run` never rejects: it resolves to the outcome, and the hook holds that of the latest run. */
  useAction<Name extends Callable<All>>(
    name: Name,
  ): Outcome<OutputOf<All[Name]>> & {
    run(...input: Given<All[Name]>): Promise<Outcome<OutputOf<All[Name]>>>;
    isPending: boolean;
  };
  /** The input and the outcome of the call that opened this view. Empty if another did, and in the product's page. */
  useOpening<Name extends keyof All & string>(
    name: Name,
  ): Outcome<OutputOf<All[Name]>> & { input?: InputOf<All[Name]> };
}

/** Takes the actions as a type only, so that no server code reaches the browser. */
export function createHooks<All extends Actions>(): Hooks<All> {
  return { useRead, useAction, useOpening } as Hooks<All>;
}
