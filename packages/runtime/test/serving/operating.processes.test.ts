import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES, run } from "../../../../tests/postgres.ts";
import { call, startHost } from "../support/host.ts";
import { serverWith } from "../support/partners.ts";
import { gate } from "../support/serve.ts";
import { recordsIn } from "../support/whole-product.ts";

async function schemaForTest() {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  return schema;
}

test.skipIf(!POSTGRES)("retention spares a turn on another process, and erasing stops it", async () => {
  const schema = await schemaForTest();
  const [called, cancelled] = [gate(), gate()];
  function hang(_: unknown, { mcpReq }: any) {
    mcpReq.signal.addEventListener("abort", cancelled.open);
    return new Promise(() => called.open());
  }
  const one = await startHost({
    database: schema.address(),
    servers: { slow: { server: () => serverWith({ hang }) } },
  });
  await one.client("idle").say("Hello");
  const turn = one.client("running").say(call("slow__hang"));
  await called.opened;
  await run(`update ${schema.name}.oriel_threads set updated_at = 0`);

  const two = await startHost({ database: schema.address("two"), retentionDays: 1 });
  const threads = async () => (await recordsIn(two.oriel.exportUser("ann"))).filter(({ type }) => type === "thread");
  await vi.waitFor(() => expect(two.logs.join()).toContain('{"count":1}'), 10_000);
  expect(await threads()).toMatchObject([{ id: "running" }]);

  await two.oriel.eraseUser("ann");
  await Promise.all([turn, cancelled.opened]);
  expect(await threads()).toEqual([]);
});

test.skipIf(!POSTGRES)("a process is not ready while its database is silent, and stays healthy", async () => {
  const address = new URL((await schemaForTest()).address());
  const [port, host] = [Number(address.port || 5432), address.hostname];
  const sockets: Socket[] = [];
  const relay = createServer((near) => {
    const far = connect(port, host);
    sockets.push(near, far);
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) socket.on("error", () => {});
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => void relay.close());
  address.host = `127.0.0.1:${(relay.address() as any).port}`;
  const { request, logs } = await startHost({ database: address.href });
  const statusOf = async (path: string) => (await request(path, { user: "" })).status;
  expect(await statusOf("/ready")).toBe(200);

  for (const socket of sockets) socket.cork();
  expect(await Promise.all(["/ready", "/ready", "/health"].map(statusOf))).toEqual([503, 503, 200]);
  expect(logs.filter((line) => line.startsWith("Not ready"))).toHaveLength(1);
  for (const socket of sockets) socket.uncork();
  expect(await statusOf("/ready")).toBe(200);
});
