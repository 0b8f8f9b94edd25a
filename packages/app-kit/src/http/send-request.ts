import { setMaxListeners } from "node:events";
import { pipeline, type Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";
import type { request } from "undici";

/** The head of a `Response`, with its body as a Node stream. */
export interface HttpAnswer extends Pick<Response, "status" | "statusText" | "headers"> {
  body: Readable;
}

const DECODERS = new Map<unknown, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

let undici: Promise<{ request: typeof request }> | undefined;

/**
 * Sends what `fetch` would, over the same connections and proxy, and follows no redirect. It builds no web streams,
 * which are most of the cost of a short request. A body must be text.
 */
export async function sendRequest(address: string | URL, init: RequestInit = {}): Promise<HttpAnswer> {
  undici ??= import("undici");
  const { signal, method = "GET" } = init;
  // One signal may serve all the requests of a connection, and Node warns at the eleventh.
  if (signal) setMaxListeners(0, signal);
  const answer = await (await undici)
    .request(address, {
      method: method as "GET",
      headers: {
        "user-agent": "node",
        "accept-encoding": "gzip, br",
        ...Object.fromEntries(new Headers(init.headers)),
      },
      body: init.body as string | undefined,
      signal,
    })
    .catch((cause: unknown) => {
      // Callers know a failure of the network by this type.
      throw signal?.aborted ? cause : new TypeError("fetch failed", { cause });
    });
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(answer.headers)) {
    // undici reads a value as UTF-8, and `Headers` takes only bytes.
    for (const value of [values].flat()) headers.append(name, Buffer.from(value).toString("latin1"));
  }
  const decoder = answer.statusCode === 204 ? undefined : DECODERS.get(headers.get("content-encoding")?.toLowerCase());
  const body = decoder ? pipeline(answer.body, decoder(), () => {}) : answer.body;
  return { status: answer.statusCode, statusText: "", headers, body };
}
