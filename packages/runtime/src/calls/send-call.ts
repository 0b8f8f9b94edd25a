import {
  type CallToolResult,
  INVALID_REQUEST,
  type Progress,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Tool,
  UrlElicitationRequiredError,
} from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { withTrace } from "@oriel/app-kit/internal/operate";
import { clipped } from "@oriel/app-kit/internal/untrusted";
import type { Connection } from "../partners/connections/connection.ts";
import type { Elicit } from "../partners/connections/open-calls.ts";
import { withOutcome } from "../partners/failure.ts";

/** The SDK's timer would go on while a person fills in a form, so we keep our own. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
/** The SDK reports its own rounds of elicitation as if they were the server's progress. */
const SDK_PROGRESS = "Fulfilling input required by";

const MAX_LINKS = 5;
/** Each is stored in the thread, and gives the call more time. */
const MAX_QUESTIONS = 50;
/** After this, progress no longer extends a call. */
const LONGEST_CALL_MS = 3_600_000;
/** Once a call has reported this often, reports that follow each other more closely than this are not passed on. */
const PROGRESS = { free: 100, gapMs: 100, characters: 500 };

export interface CallOptions {
  signal: AbortSignal;
  /** How long the server may be silent. The person's time does not count. */
  timeoutMs: number;
  onProgress?(progress: Progress): void;
  elicit?: Elicit;
  meta?: Record<string, unknown>;
}

/** Sends one call, and puts its server's questions to the person. */
export async function sendCall(
  connection: Connection,
  tool: Tool,
  args: Record<string, unknown> | undefined,
  { signal, timeoutMs, onProgress, elicit, meta: given }: CallOptions,
): Promise<CallToolResult> {
  signal.throwIfAborted();
  const meta = withTrace(given);
  const call = new AbortController();
  const stop = () => call.abort(signal.reason);
  signal.addEventListener("abort", stop);
  const questions = new Set<AbortController>();
  const timer = setTimeout(() => {
    if (questions.size === 0) call.abort(new SdkError(SdkErrorCode.RequestTimeout, "The call timed out."));
  }, timeoutMs);

  let asked = 0;
  const ask: Elicit | undefined =
    elicit &&
    (async (params, withdrawn) => {
      if (++asked > MAX_QUESTIONS) {
        throw new ProtocolError(INVALID_REQUEST, `A call may ask at most ${MAX_QUESTIONS} questions.`);
      }
      const question = new AbortController();
      questions.add(question);
      try {
        return await elicit(params, AbortSignal.any([withdrawn, question.signal]));
      } finally {
        if (questions.delete(question)) timer.refresh();
      }
    });
  const began = Date.now();
  const passed = { count: 0, at: began };
  const onprogress = (progress: Progress) => {
    const now = Date.now();
    if (now - began < LONGEST_CALL_MS) timer.refresh();
    if (progress.message?.startsWith(SDK_PROGRESS)) return;
    if (++passed.count > PROGRESS.free && now - passed.at < PROGRESS.gapMs) return;
    passed.at = now;
    // A run keeps its events until it ends, for whoever joins it.
    onProgress?.({ ...progress, message: progress.message && clipped(progress.message, PROGRESS.characters) });
  };
  const send = () =>
    connection.calls.during(ask, () =>
      connection.client.callTool(
        { name: tool.name, arguments: args, ...(meta && { _meta: meta }) },
        { toolDefinition: tool, signal: call.signal, timeout: NO_TIMEOUT_MS, onprogress },
      ),
    );

  try {
    return await send().catch(async (error: unknown) => {
      if (!ask || !(error instanceof UrlElicitationRequiredError)) throw error;
      // With this error the server says that it has not run the call, and wants it again after these visits.
      for (const link of error.elicitations.slice(0, MAX_LINKS)) {
        const { action } = await ask(link, call.signal);
        if (action !== "accept") throw new OrielError("link_declined", "The user did not finish the step at its link.");
      }
      return send();
    });
  } catch (error) {
    throw signal.aborted ? error : withOutcome(error);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    for (const question of questions) question.abort();
    questions.clear();
  }
}
