import { readFileSync } from "node:fs";
import { Hono } from "hono";
import { Socket } from "socket.io";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFile } from "../../../packages/runtime/test/support/serve.ts";
import { openProduct } from "./product.js";
import { routesOf } from "./routes.ts";
import { CANVAS_EVENTS, joinCanvas, PROVIDER_MESSAGES, ticketOf } from "./sockets.ts";
import { toolsOf } from "./tools.ts";
import { furnish, surroundings } from "./world.ts";

/** Opens the product, and gives the routes of each router that was not mounted in another. */
async function openWatched(database: string) {
  const base = Object.getPrototypeOf(Hono.prototype);
  const [based, mounted] = [vi.spyOn(base, "basePath"), vi.spyOn(base, "route")];
  const logger = { info() {}, warn() {}, error() {} };
  const product = await openProduct(await surroundings(database), logger);
  onTestFinished(product.close);
  const inner = new Set(mounted.mock.calls.map(([, router]: any) => router.routes));
  const routes = based.mock.results.flatMap(({ value }) => (inner.has(value.routes) ? [] : value.routes));
  for (const spy of [based, mounted]) spy.mockRestore();
  // Middleware is registered for every method, and takes `next`.
  const isEndpoint = ({ method, handler }: any) =>
    method !== "ALL" || (handler.__COMPOSED_HANDLER ?? handler).length < 2;
  return { product, served: new Set(routes.filter(isEndpoint).map(({ method, path }) => `${method} ${path}`)) };
}

test("every route, tool and socket event has a row in the tables that the tests of access and input go through", async () => {
  const { product, served } = await openWatched(scratchFile("oriel.db"));
  const world = await furnish(product);
  const routes = routesOf(world);
  expect([...new Set(routes.map(({ route }) => route))].sort(), "Every route needs a row in routes.ts.").toEqual(
    [...served].sort(),
  );
  expect(await toolsOf(world)).not.toEqual([]);

  const listening = vi.spyOn(Socket.prototype, "on");
  onTestFinished(() => listening.mockRestore());
  expect((await joinCanvas(world, { ticket: await ticketOf(world) })).isAdmitted).toBe(true);
  const events = listening.mock.calls.map(([name]) => name).filter((name) => !/^(error|disconnect)/.test(String(name)));
  expect(events, "Every event needs a row in sockets.ts.").toEqual(CANVAS_EVENTS);

  const source = readFileSync("packages/app-kit/src/live-state/provider/provider.ts", "utf8");
  const types = Array.from(source.matchAll(/type: z\.literal\("(\w+)"\)/g), ([, type]) => type);
  expect(PROVIDER_MESSAGES.map(({ type }) => type).sort(), "Every message needs a row in sockets.ts.").toEqual(
    types.sort(),
  );
}, 120_000);
