import { request } from "node:http";

/** A request as it goes out. Nothing in it is checked or repaired, as `fetch` would. */
export interface Sent {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** Reads only the first piece of a stream that has no end. */
  isEndless?: boolean;
  /** Sends the headers and holds the body back. */
  withholdsBody?: boolean;
}

export interface Answer {
  status: number;
  text: string;
  cookies: string;
  location?: string;
}

const PATIENCE_MS = 30_000;

/** Gives the status 0 when no whole answer came. `user` is "" for nobody. */
export function send(origin: string, user: string, sent: Sent): Promise<Answer> {
  const { method, path, body } = sent;
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    "x-oriel-client": "1",
    ...(body !== undefined && !sent.headers?.["transfer-encoding"] && { "content-length": Buffer.byteLength(body) }),
    ...(user && { "x-user": user }),
    ...sent.headers,
  };
  return new Promise((resolve) => {
    const fail = ({ message }: Error) => resolve({ status: 0, text: message, cookies: "" });
    const options = { method, path, headers, agent: false, signal: AbortSignal.timeout(PATIENCE_MS) };
    const outgoing = request(origin, { ...options, headers: { connection: "keep-alive", ...headers } }, (incoming) => {
      const chunks: Buffer[] = [];
      function finish() {
        const { location, "set-cookie": set = [] } = incoming.headers;
        const cookies = set.map((cookie) => cookie.split(";")[0]).join("; ");
        resolve({ status: incoming.statusCode!, text: Buffer.concat(chunks).toString(), cookies, location });
        outgoing.destroy();
      }
      incoming.on("end", finish).on("error", fail);
      incoming.on("data", (chunk) => chunks.push(chunk) && sent.isEndless && finish());
    });
    outgoing.on("error", fail);
    if (sent.withholdsBody) outgoing.flushHeaders();
    else outgoing.end(body);
  });
}

export const eventsIn = (text: string): any[] =>
  Array.from(text.matchAll(/^data: (\{.*)$/gm), ([, data]) => JSON.parse(data));

/** The JSON of an answer, or of the last event in its stream. */
export const jsonOf = ({ text }: Answer): any => (/^[[{]/.test(text) ? JSON.parse(text) : eventsIn(text).at(-1));

/** HTTP, JSON-RPC, a tool and a run each say no in their own way. */
export function isRefused(answer: Answer): boolean {
  if (answer.status === 0 || answer.status >= 400) return true;
  const json = jsonOf(answer);
  return Boolean(json?.error || json?.result?.isError || json?.type === "RUN_ERROR");
}

export const rpc = (method: string, params?: unknown) => ({ jsonrpc: "2.0", id: 1, method, params });

export const runOf = (threadId: string, content?: string, more = {}) => ({
  threadId,
  runId: crypto.randomUUID(),
  messages: content === undefined ? [] : [{ id: crypto.randomUUID(), role: "user", content }],
  tools: [],
  context: [],
  ...more,
});
