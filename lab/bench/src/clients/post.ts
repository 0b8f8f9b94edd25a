import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { json, text } from "node:stream/consumers";
import { BASE_PATH } from "../services/host-options.ts";
import type { Host } from "../services/hosts.ts";

const TIMEOUT_MS = 30_000;
const agent = new Agent({ keepAlive: true, timeout: TIMEOUT_MS });

const headersFor = ({ side, user }: Host): Record<string, string> =>
  side === "oriel" ? { "X-Oriel-Client": "1", ...(user && { "X-User": user }) } : {};

/** Posts JSON to a runtime. */
export function post(host: Host, path: string, body: unknown): Promise<IncomingMessage> {
  return postTo(host.url + BASE_PATH + path, body, headersFor(host));
}

/** Reads JSON from a runtime. */
export async function get<Answer>(host: Host, path: string): Promise<Answer> {
  return (await json(await send("GET", host.url + BASE_PATH + path, undefined, headersFor(host)))) as Answer;
}

export function postTo(url: string, body: unknown, more: Record<string, string>): Promise<IncomingMessage> {
  return send("POST", url, body, { "Content-Type": "application/json", ...more });
}

/** `node:http` takes less of the shared processor than `fetch` does. */
async function send(method: string, url: string, body: unknown, headers: Record<string, string>) {
  const sent = request(url, { method, headers, agent });
  sent.once("timeout", () => sent.destroy(new Error(`${url} was silent for ${TIMEOUT_MS} ms.`)));
  const [response] = (await once(sent.end(JSON.stringify(body)), "response")) as [IncomingMessage];
  if (response.statusCode !== 200) {
    throw new Error(`${url} answered with ${response.statusCode}: ${await text(response)}`);
  }
  return response.setEncoding("utf8");
}
