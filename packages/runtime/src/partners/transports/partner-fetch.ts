import { Readable } from "node:stream";
import type { FetchLike } from "@modelcontextprotocol/client";
import { messageOf } from "@oriel/app-kit/internal";
import { type HttpAnswer, sendRequest } from "@oriel/app-kit/internal/http";
import { unlessAborted } from "../../common/unless-aborted.ts";
import { isSignInRequired, PartnerFault } from "../failure.ts";
import { Meter } from "./meter.ts";
import { meteredResponse } from "./metered-response.ts";
import type { Secrets } from "./secrets.ts";

type Given = Record<string, string>;

function answerOf({ status, statusText, headers, body }: Response): HttpAnswer {
  return { status, statusText, headers, body: body ? Readable.fromWeb(body as never) : Readable.from([]) };
}

/** Reads each answer through a `Meter`. `onTooLarge` gets the body of the request, if that had one. */
export function meteredFetch(
  confined: FetchLike | undefined,
  secrets: Secrets,
  onTooLarge: (error: unknown, requestBody: unknown) => void,
): FetchLike {
  return async (address, init) => {
    const headers = new Headers(init?.headers);
    const authorization = headers.get("authorization");
    if (authorization) secrets.learn("authorization", authorization);
    const response = confined ? answerOf(await confined(address, init)) : await sendRequest(address, init);
    // Only where the SDK reads events one by one: any other body it keeps whole.
    const isStream =
      response.status === 200 &&
      headers.get("accept")?.includes("text/event-stream") &&
      /^text\/event-stream\s*(;|$)/i.test(response.headers.get("content-type") ?? "") &&
      (init?.method === "POST" ? isRequest(init.body) : init?.method !== "DELETE");
    return meteredResponse(response, new Meter(isStream ? "event" : "body"), (error) => {
      if (error instanceof PartnerFault) onTooLarge(error, init?.body);
    });
  };
}

export function requestIdOf(body: unknown): unknown {
  const message = typeof body === "string" && body.startsWith("{") ? JSON.parse(body) : {};
  return message.method ? message.id : undefined;
}

const isRequest = (body: unknown) => requestIdOf(body) !== undefined;

async function askForHeaders(headers: () => Given | Promise<Given>, timeoutMs: number): Promise<Given> {
  const late = new AbortController();
  const fault = (reason: string, detail?: string) =>
    new PartnerFault(`its \`headers\` function ${reason}`, { isUnsent: true, detail });
  const timer = setTimeout(() => late.abort(fault("did not answer in time")), timeoutMs).unref();
  const given = await unlessAborted((async () => headers())(), late.signal)
    .catch((error: unknown) => {
      throw late.signal.aborted || isSignInRequired(error) ? error : fault("failed", messageOf(error));
    })
    .finally(() => clearTimeout(timer));
  try {
    if (Object.values(given).some((value) => typeof value !== "string")) throw new TypeError();
    return Object.fromEntries(new Headers(given));
  } catch {
    // The platform's own error quotes the value.
    throw fault("did not return an object of valid headers");
  }
}

/** Asks for the headers on each request, so that a token can change while the session lasts. */
export function signedFetch(
  send: FetchLike,
  secrets: Secrets,
  headers: () => Given | Promise<Given>,
  timeoutMs: number,
): FetchLike {
  return async (address, init) => {
    const all = new Headers(init?.headers);
    for (const [name, value] of Object.entries(await askForHeaders(headers, timeoutMs))) {
      secrets.learn(name, value);
      all.set(name, value);
    }
    return send(address, { ...init, headers: all });
  };
}
