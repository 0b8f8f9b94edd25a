import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { onTestFinished, vi } from "vitest";
import { newSchema, run } from "../../../../tests/postgres.ts";
import type { Core } from "../../src/workspaces/core.ts";
import { startHost } from "./host.ts";

export const until = <Value>(find: () => Value) => vi.waitUntil(find, { timeout: 15_000, interval: 5 });

/** A way to the database that can be cut, which to the other processes looks like a death. */
async function cableTo(address: string) {
  const url = new URL(address);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  let isCut = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (isCut) return void near.destroy();
    const far = connect({ ...target, noDelay: true });
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  url.host = `127.0.0.1:${(server.address() as any).port}`;
  return {
    address: url.href,
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
  };
}

/** A runtime with its inner services, which it hands to whatever stands in the place of workspaces. */
export async function hostWithCore(options: Parameters<typeof startHost>[0] = {}) {
  const open = vi.fn(async (_: Core) => {});
  const host = await startHost({ workspaces: { open } as any, ...options });
  return { ...host, core: open.mock.calls[0][0] };
}

/** Two runtimes on one PostgreSQL schema. The cable is the first one's. */
export async function twoHosts(options: Parameters<typeof startHost>[0] = {}) {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  const cable = await cableTo(schema.address("a"));
  const start = (database: string) => hostWithCore({ database, encryptionKey: "k".repeat(43), ...options });
  const [a, b] = await Promise.all([start(cable.address), start(schema.address("b"))]);
  return { a, b, cable, sql: (statements: string) => run(`set search_path = ${schema.name}; ${statements}`) };
}
