import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { MAX_MESSAGE_BYTES, Meter } from "./meter.ts";
import { meteredResponse } from "./metered-response.ts";

const HEAD = { status: 404, statusText: "Gone", headers: new Headers({ "content-type": "application/json" }) };

function metered(bytes: Buffer, onFault = () => {}) {
  // The cut falls inside a character.
  const body = Readable.from([bytes.subarray(0, 4), bytes.subarray(4)]);
  return meteredResponse({ ...HEAD, body }, new Meter("body"), onFault);
}

const READS: Record<string, (response: Response) => Promise<unknown>> = {
  text: (response) => response.text(),
  json: (response) => response.json(),
  arrayBuffer: async (response) => Buffer.from(await response.arrayBuffer()),
  blob: (response) => response.blob().then(async (blob) => [blob.type, await blob.text()]),
  body: (response) => new Response(response.body).text(),
  "text, after a look at the body": async (response) => response.body && response.text(),
  clone: (response) => Promise.all([response.clone(), response].map(async (one) => [one.status, await one.text()])),
};

test.each(Object.entries(READS))("read as %s, it is like the platform's, and is measured", async (_, read) => {
  const bytes = Buffer.from('"naïve"');
  const response = metered(bytes);
  expect(response.bodyUsed).toBe(false);
  expect(await read(response)).toEqual(await read(new Response(bytes, HEAD)));
  expect(response.bodyUsed).toBe(true);
  await expect(response.text()).rejects.toThrow(TypeError);

  const onFault = vi.fn();
  await expect(read(metered(Buffer.allocUnsafe(MAX_MESSAGE_BYTES + 1), onFault))).rejects.toThrow("larger than 16 MiB");
  expect(onFault).toHaveBeenCalledOnce();
});
