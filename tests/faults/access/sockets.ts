// Every message that a client can send on one of the product's sockets, with a valid example.
import { onTestFinished, vi } from "vitest";
import WebSocket from "ws";
import { rpc } from "./wire.ts";
import { CANVAS, NOTES, type World } from "./world.ts";

/** The canvas's socket hears nothing after socket.io's own `connect`, which carries the ticket. */
export const CANVAS_EVENTS: string[] = [];

export const PROVIDER_MESSAGES = [
  { type: "subscribe", id: "s", path: "/", depth: 2, max_nodes: 10, filter: { types: ["root"], min_salience: 0 } },
  { type: "query", id: "q", path: "/", depth: 2 },
  { type: "invoke", id: "i", path: "/", action: "ring", params: { times: 1 } },
  { type: "unsubscribe", id: "s" },
];

/** Resolves once the server has spoken first, or has refused. */
export async function openSocket(address: string) {
  const socket = new WebSocket(address);
  const heard: string[] = [];
  const isClosed = () => socket.readyState === WebSocket.CLOSED;
  socket.on("message", (data) => heard.push(String(data))).on("error", () => {});
  onTestFinished(() => socket.terminate());
  /** The first such message, or `"closed"`. */
  const next = (pattern: RegExp): Promise<string> =>
    vi.waitUntil(() => heard.find((text) => pattern.test(text)) ?? (isClosed() && "closed"), {
      timeout: 30_000,
      interval: 2,
    });
  await next(/^/);
  return { socket, heard, next, isClosed };
}

export const openCanvasSocket = ({ url }: World) =>
  openSocket(`${url.replace("http", "ws")}${CANVAS}/socket/?EIO=4&transport=websocket`);

export async function ticketOf({ json, dashboardId }: World, user = "bob", id = dashboardId): Promise<string> {
  return (await json(user, `${CANVAS}/socket-ticket`, { dashboardId: id })).ticket;
}

/** Sends socket.io's `connect`, whose answer starts with 40 when it admits and with 44 when it refuses. */
export async function joinCanvas(world: World, auth: unknown) {
  const client = await openCanvasSocket(world);
  client.socket.send(`40${JSON.stringify(auth)}`);
  return { ...client, isAdmitted: (await client.next(/^4[04]/)).startsWith("40") };
}

export async function providerAddress({ json }: World): Promise<string> {
  const { result } = await json("bob", `${NOTES}/mcp`, rpc("tools/call", { name: "live_socket" }));
  return result._meta["oriel/view-only"].url;
}
