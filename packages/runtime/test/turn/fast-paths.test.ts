import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { compiledQuery, openDatabase } from "@oriel/app-kit/internal/database";
import { sql as raw } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { ModelAgent } from "../../src/model/model-agent.ts";
import { call, startHost } from "../support/host.ts";
import { type Answer, JSON_TYPE, rawPartner } from "../support/raw-partner.ts";

test("a valid run of a model goes past CopilotKit's handler, and gives the events of one that it has to mend", async () => {
  vi.stubEnv("SUPPRESS_TRANSFORMATION_WARNINGS", "true");
  const clonedByCopilotKit = vi.spyOn(ModelAgent.prototype, "clone");
  const host = await startHost();
  async function eventsOf(threadId: string, forwardedProps: object | null) {
    const events = await host.run({ threadId, forwardedProps, messages: [{ id: "m", role: "user", content: "Hi" }] });
    return events.map((event) => ({ ...event, threadId: "", runId: "", messageId: "" }));
  }

  const direct = await eventsOf("t1", {});
  expect(clonedByCopilotKit).not.toHaveBeenCalled();
  expect(await eventsOf("t2", null)).toEqual(direct);
  expect(clonedByCopilotKit).toHaveBeenCalledOnce();
  expect(direct.map(({ delta }) => delta ?? "").join("")).toBe("You said: Hi");
});

test("JSON goes out whole through Express, as `fetch` gives it", async () => {
  const { oriel, origin, request } = await startHost();
  const sent = await request("/threads");
  const plain = await oriel.fetch(new Request(`${origin}/api/oriel/threads`, { headers: { "x-user": "ann" } }));
  const text = await plain.text();
  expect(await sent.text()).toBe(text);
  expect(Object.fromEntries(sent.headers)).toMatchObject({
    ...Object.fromEntries(plain.headers),
    "content-length": String(text.length),
  });
});

test.each([
  ["gzip", gzipSync],
  ["br", (text: string) => brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } })],
])("a partner's answer in %s is unpacked, and measured as unpacked", async (encoding, pack) => {
  const packed =
    (text: string): Answer =>
    (res, { id }) =>
      res
        .writeHead(200, { ...JSON_TYPE, "content-encoding": encoding })
        .end(pack(JSON.stringify({ jsonrpc: "2.0", id, result: { content: [{ type: "text", text }] } })));
  const { url } = await rawPartner({ good: packed("naïve"), bad: packed("x".repeat(17 * 2 ** 20)) });
  const client = (await startHost({ servers: { raw: { url } } })).client();
  await client.say(call("raw__good"));
  await client.say(call("raw__bad"));
  expect(client.results).toEqual(["naïve", expect.stringContaining("larger than 16 MiB")]);
});

test("a compiled query is built once, and answers as a plain one does, also in a transaction", async () => {
  const { sql, close } = await openDatabase<unknown>(":memory:", { name: "test", migrations: {} });
  onTestFinished(close);
  const build = vi.fn((database: typeof sql, { a, b }: { a: string; b: string | null }) =>
    database.selectNoFrom([raw`${b}`.as("b"), raw`${"fixed"}`.as("fixed"), raw`${a} || ${a}`.as("twice")]),
  );
  const read = compiledQuery(build);
  const inputs = [
    { a: "x", b: "y" },
    { a: "it's\0", b: null },
  ] as const;
  const answers = [await read(sql, inputs[0]), await sql.transaction().execute((inner) => read(inner, inputs[1]))];
  expect(build).toHaveBeenCalledOnce();
  expect(answers.map(({ rows }) => rows)).toEqual(await Promise.all(inputs.map((each) => build(sql, each).execute())));
});
