import type { HttpAnswer } from "@oriel/app-kit/internal/http";
import type { Meter } from "./meter.ts";

/** A `Response` whose bytes pass a meter. It builds a web stream only for a reader who asks for one. */
export function meteredResponse(
  { status, statusText, headers, body }: HttpAnswer,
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

  function openStream(): ReadableStream<Uint8Array> {
    const chunks = body[Symbol.asyncIterator]();
    return new ReadableStream({
      async pull(stream) {
        const { done, value } = await chunks.next();
        if (done) stream.close();
        else await pass(value, (piece) => stream.enqueue(piece));
      },
      cancel: () => void body.destroy(),
    });
  }

  let stream: ReadableStream<Uint8Array> | undefined;
  // The constructor would refuse a status or a reason that a server may well send.
  return Object.defineProperties(new Response(), {
    status: { value: status },
    statusText: { value: statusText },
    ok: { value: status >= 200 && status < 300 },
    headers: { value: headers },
    body: { get: () => (stream ??= openStream()) },
    text: { value: text },
    json: { value: async () => JSON.parse(await text()) },
  });
}
