import {
  type FetchLike,
  InMemoryTransport,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
} from "@modelcontextprotocol/client";
import type { User } from "@oriel/app-kit";
import type { Credential } from "../../sign-in/sign-ins.ts";
import { type AttachedConfig, connectTimeoutOf } from "../config/server-config.ts";
import { PartnerFault } from "../failure.ts";
import type { Handshake } from "../sessions/session-store.ts";
import { SessionTransport } from "../sessions/session-transport.ts";
import { GuardedTransport } from "./guarded-transport.ts";
import { meteredFetch, requestIdOf, signedFetch } from "./partner-fetch.ts";
import { ProcessTransport } from "./process-transport.ts";
import type { Secrets } from "./secrets.ts";

/** A server chooses how soon a stream that it ends is opened again, and may say 0. */
const LEAST_RECONNECT_MS = 100;

interface TransportOptions {
  /** Set exactly when the configuration has a function that takes one. */
  user: User | undefined;
  secrets: Secrets;
  credential?: Credential;
  /** The HTTP+SSE transport of 2024, in place of Streamable HTTP. */
  isSse: boolean;
  /** A session to go on with. */
  joins?: Handshake;
}

function reconnectionScheduler(reconnect: () => void, delayMs: number) {
  const timer = setTimeout(reconnect, Math.min(Math.max(delayMs, LEAST_RECONNECT_MS), 2 ** 31 - 1)).unref();
  return () => clearTimeout(timer);
}

/** The SDK's SSE transport keeps only the words of a failure, and silently starts a new session when its stream ends. */
function sseTransport(url: URL, headers: Record<string, string> | undefined, send: FetchLike, guard: GuardedTransport) {
  const checked: FetchLike = async (address, init) => {
    try {
      const response = await send(address, init);
      if (response.status < 400) return response;
      void response.body?.cancel().catch(() => {});
      throw new SdkHttpError(SdkErrorCode.ClientHttpFailedToOpenStream, "Refused.", { status: response.status });
    } catch (error) {
      if (init?.method !== "POST") guard.failAll(error);
      throw error;
    }
  };
  const transport = new SSEClientTransport(url, { requestInit: { headers }, fetch: checked });
  transport.onerror = (error) => {
    if (!(error instanceof SseError)) return;
    guard.failAll(error.code === undefined ? new PartnerFault("it closed the connection") : error);
  };
  return transport;
}

export async function createTransport(
  config: AttachedConfig,
  { user, secrets, credential, isSse, joins }: TransportOptions,
): Promise<GuardedTransport> {
  const context = { user: user as User };
  if ("command" in config) {
    return new GuardedTransport(secrets, (guard) => new ProcessTransport(config, (error) => guard.failAll(error)));
  }
  if ("server" in config) {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    await (await config.server(context)).connect(theirs);
    return new GuardedTransport(secrets, () => ours);
  }
  return new GuardedTransport(secrets, (guard) => {
    const { headers } = config;
    const url = new URL(config.url);
    const metered = meteredFetch(config.terms?.confinement?.fetch, secrets, (error, requestBody) =>
      isSse ? guard.failAll(error) : guard.fail(requestIdOf(requestBody), error),
    );
    const signedIn = credential?.wrap(metered) ?? metered;
    const [send, fixed] =
      typeof headers === "function"
        ? [signedFetch(signedIn, secrets, () => headers(context), connectTimeoutOf(config))]
        : [signedIn, headers];
    if (isSse) return sseTransport(url, fixed, send, guard);
    return new SessionTransport(url, { requestInit: { headers: fixed }, fetch: send, reconnectionScheduler }, joins);
  });
}
