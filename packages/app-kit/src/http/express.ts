import type { IncomingMessage, ServerResponse } from "node:http";
import { type ParsedUrlQueryInput, stringify } from "node:querystring";
import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { ApiEnv } from "./create-api.ts";

type ExpressRequest = IncomingMessage & { originalUrl?: string; body?: unknown };

export type ExpressMiddleware = (req: ExpressRequest, res: ServerResponse, next: () => void) => void;

function bodyOf(req: ExpressRequest): unknown {
  if (req.method === "GET" || req.method === "HEAD") return undefined;
  if (!req.readableEnded) return req;
  // One of the product's body parsers has drained the stream.
  if (typeof req.body === "string" || Buffer.isBuffer(req.body)) return req.body;
  const isForm = req.headers["content-type"]?.startsWith("application/x-www-form-urlencoded");
  return isForm ? stringify(req.body as ParsedUrlQueryInput) : JSON.stringify(req.body);
}

/** The listener would send the head, the body and the end of it as three packets. */
async function sendWhole(response: Response, outgoing: ServerResponse): Promise<Response> {
  const body = Buffer.from(await response.arrayBuffer());
  outgoing.writeHead(response.status, { ...Object.fromEntries(response.headers), "content-length": body.length });
  outgoing.end(body);
  return RESPONSE_ALREADY_SENT;
}

const isPlainJson = ({ body, headers }: Response) =>
  body && headers.get("content-type") === "application/json" && !headers.has("set-cookie");

/** Serves a fetch handler at the paths that it `handles`, and leaves every other request to the product. */
export function toExpress(
  handles: (path: string) => boolean,
  handle: (request: Request, bindings: ApiEnv["Bindings"]) => Response | Promise<Response>,
): ExpressMiddleware {
  const listener = getRequestListener(
    // The listener's own request is a stand-in, which `new Request(request)` rejects.
    async ({ url, method, headers }, { incoming, outgoing }) => {
      const left = new AbortController();
      outgoing.once("close", () => outgoing.writableFinished || left.abort());
      const init = { method, headers, body: bodyOf(incoming as ExpressRequest), signal: left.signal, duplex: "half" };
      const response = await handle(new Request(url, init as RequestInit), { incoming });
      return isPlainJson(response) ? sendWhole(response, outgoing as ServerResponse) : response;
    },
    { overrideGlobalObjects: false },
  );
  return (req, res, next) => {
    const url = req.originalUrl ?? req.url ?? "";
    if (!handles(url.split("?", 1)[0] ?? "")) return next();
    req.url = url;
    void listener(req, res);
  };
}
