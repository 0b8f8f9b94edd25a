import type { HttpAnswer } from "@oriel/app-kit/internal/http";
import type { Meter } from "./meter.ts";

type Head = Omit<HttpAnswer, "body">;

/**
 * A response that builds its web stream only when it is read as something other than text. On Node 20 that stream is
 * much of the cost of a short request.
 */
function lazyResponse(head: Head, open: () => Response, readText?: () => Promise<string>): Response {
  const { status, statusText, headers } = head;
  let opened: Response | undefined;
  let isRead = false;
  function real(): Response {
    if (isRead) throw new TypeError("The body has already been read.");
    opened ??= open();
    return opened;
  }
  async function text(): Promise<string> {
    if (opened || isRead || !readText) return real().text();
    isRead = true;
    return readText();
  }
  function clone(): Response {
    const copy = real().clone();
    return lazyResponse(head, () => copy);
  }
  const readers = (["arrayBuffer", "blob", "bytes", "formData"] as const).map((name) => [
    name,
    { value: async () => real()[name]() },
  ]);
  // The constructor would refuse a status or a reason that a server may well send.
  return Object.defineProperties(new Response(), {
    status: { value: status },
    statusText: { value: statusText },
    ok: { value: status >= 200 && status < 300 },
    headers: { value: headers },
    body: { get: () => (isRead ? null : real().body) },
    bodyUsed: { get: () => opened?.bodyUsed ?? isRead },
    text: { value: text },
    json: { value: async () => JSON.parse(await text()) },
    clone: { value: clone },
    ...Object.fromEntries(readers),
  });
}

/** A `Response` whose bytes pass a meter, however it is read. */
export function meteredResponse(
  { body, ...head }: HttpAnswer,
  meter: Meter,
  onFault: (error: unknown) => void,
): Response {
  // An answer that nobody reads can still be cut off. Whoever does read it gets the error.
  body.on("error", () => {});
  const pass = (chunk: Uint8Array, take: (piece: Uint8Array) => void) =>
    meter.pass(chunk, take).catch((error: unknown) => {
      onFault(error);
      body.destroy();
      throw error;
    });

  async function text(): Promise<string> {
    const pieces: Uint8Array[] = [];
    for await (const chunk of body) await pass(chunk, (piece) => pieces.push(piece));
    return new TextDecoder().decode(Buffer.concat(pieces));
  }

  function open(): Response {
    const chunks = body[Symbol.asyncIterator]();
    const stream = new ReadableStream({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else await pass(value, (piece) => controller.enqueue(piece));
      },
      cancel: () => void body.destroy(),
    });
    return new Response(stream, { headers: { "content-type": head.headers.get("content-type") ?? "" } });
  }

  return lazyResponse(head, open, text);
}
