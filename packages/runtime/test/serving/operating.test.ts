import { context, propagation, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test, vi } from "vitest";
import { rowCounts, rowsOf, withDatabase } from "../support/database.ts";
import { call, OUR_CHAT, obedient, runBody, startHost } from "../support/host.ts";
import { boardServer, serverWith, text } from "../support/partners.ts";
import { closedPort, gate, scratchFile, serve } from "../support/serve.ts";
import { BOARD, startCanvas, startNotes } from "../support/whole-product.ts";

const DAY_MS = 86_400_000;
const SECRET = "private-words";

test("health and readiness need no login and no partner, and only readiness fails once closing has begun", async () => {
  const { oriel } = await startHost({ servers: { down: { url: (await closedPort()).url } } });
  for (const [path, service] of Object.entries({ oriel, canvas: await startCanvas(), notes: await startNotes() })) {
    const ask = async (route: string) => {
      const response = await service.fetch(new Request(`http://localhost/api/${path}/${route}`));
      return `${response.status} ${await response.text()}`;
    };
    expect([await ask("health"), await ask("ready")]).toEqual(['200 {"status":"ok"}', '200 {"status":"ok"}']);
    const closing = service.close();
    expect([await ask("ready"), await ask("health")]).toEqual(['503 {"status":"unavailable"}', '200 {"status":"ok"}']);
    await closing;
  }
});

function recordSpans() {
  const exporter = new InMemorySpanExporter();
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
  onTestFinished(() => {
    for (const api of [context, propagation, trace]) api.disable();
  });
  return {
    /** Does what an HTTP instrumentation would, and gives each span under the names of its ancestors. */
    async during(work: () => Promise<unknown>) {
      exporter.reset();
      await trace.getTracer("product").startActiveSpan("request", (span) => work().finally(() => span.end()));
      const spans = exporter.getFinishedSpans();
      const pathOf = (span: any): string => {
        const parent = spans.find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
        return parent ? `${pathOf(parent)} > ${span.name}` : span.name;
      };
      const told = spans.map(({ name, attributes, events, status }) => ({ name, attributes, events, status }));
      expect(JSON.stringify(told)).not.toContain(SECRET);
      const failed = spans.filter(({ status }) => status.code === SpanStatusCode.ERROR);
      return {
        byPath: Object.fromEntries(spans.map((span) => [pathOf(span), span.attributes])),
        failures: failed.map(({ name, attributes }) => `${name}: ${attributes["error.type"]}`).sort(),
      };
    },
  };
}

test("spans nest from the request to a query, cross to a served app, mark failures and hold no words", async () => {
  const [canvas, notes] = [await startCanvas(), await startNotes()];
  const { url } = await serve((req, res) => notes.express()(req, res, () => {}));
  const fail = () => ({ ...text(SECRET), isError: true });
  const host = await startHost({
    script: (prompt) => (prompt.userText === "fail" ? { error: SECRET } : obedient(prompt)),
    servers: {
      canvas: { server: canvas.mcpServer },
      notes: { url: `${url}/api/notes/mcp`, headers: { "x-user": "ann" } },
      board: { server: () => serverWith({ fail }, boardServer()), approval: { wipe: "ask" } },
    },
  });
  await vi.waitFor(
    async () => expect((await host.json("/servers")).every(({ tools }) => tools.length)).toBe(true),
    10_000,
  );
  const { doStream } = host.model;
  const usage = { inputTokens: { total: 7 }, outputTokens: { total: 3 } };
  host.model.doStream = async (options) => {
    const counting = new TransformStream({
      transform: (part, next) => next.enqueue(part.usage ? { ...part, usage } : part),
    });
    return { stream: (await doStream(options)).stream.pipeThrough(counting) };
  };
  const { during } = recordSpans();
  const post = async (path: string, body: object) => {
    const headers = { "content-type": "application/json", "x-user": "ann", ...OUR_CHAT };
    const init = { method: "POST", headers, body: JSON.stringify(body) };
    return (await host.oriel.fetch(new Request(`http://localhost/api/oriel${path}`, init))).text();
  };
  const say = (threadId: string, content: string) =>
    during(() => post("/agent/default/run", runBody({ threadId, messages: [{ id: "m", role: "user", content }] })));
  const query = { dataset: "sales", measures: [{ op: "count" }], filters: [{ column: "region", in: [SECRET] }] };

  const { byPath, failures } = await say(
    "t1",
    JSON.stringify([
      { tool: "canvas__canvas_query", args: query },
      { tool: "notes__write", args: { text: SECRET } },
      { tool: "board__fail" },
    ]),
  );
  const turn = "request > invoke_agent oriel";
  const inApp = (tool: string) => `${turn} > tools/call ${tool} > tools/call ${tool} > action ${tool}`;
  expect(byPath).toMatchObject({
    [turn]: { "gen_ai.operation.name": "invoke_agent", "gen_ai.conversation.id": "t1" },
    [`${turn} > chat ${host.model.modelId}`]: {
      "gen_ai.request.model": host.model.modelId,
      "gen_ai.usage.input_tokens": 7,
      "gen_ai.usage.output_tokens": 3,
    },
    [`${turn} > tools/call write`]: {
      "mcp.method.name": "tools/call",
      "oriel.server.id": "notes",
      "oriel.caller": "model",
    },
    [`${inApp("write")} > INSERT oriel_app_state`]: { "db.operation.name": "INSERT" },
    [`${inApp("canvas_query")} > query sales`]: { "oriel.dataset.name": "sales" },
  });
  expect(failures).toEqual(["tools/call fail: tool_error"]);

  const asked = await say("t2", call("board__wipe"));
  expect([asked.failures, asked.byPath[`${turn} > tools/call wipe`]["oriel.waits_for"]]).toEqual([[], "approval"]);
  expect((await say("t3", "fail")).failures).toEqual([
    expect.stringMatching(/^chat .*: \w+$/),
    expect.stringMatching(/^invoke_agent/),
  ]);
  const { viewId } = await host.json("/views", { body: { serverId: "board", tool: "show" } });
  const fromApp = await during(() =>
    post(`/views/${viewId}/request`, { method: "tools/call", params: { name: "wipe" } }),
  );
  expect(fromApp.byPath["request > tools/call wipe"]).toMatchObject({
    "oriel.caller": "app",
    "error.type": "tool_refused",
  });
  const refused = await during(() =>
    notes
      .as({ id: "ann" })
      .write({ text: [SECRET] } as any)
      .catch(() => {}),
  );
  expect(refused.failures).toEqual(["action write: invalid_input"]);
});

test("retention deletes idle conversations with all that is theirs, and never one that runs or whose app is used", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const database = scratchFile("oriel.db");
  const [called, answered] = [gate(), gate()];
  async function hang() {
    called.open();
    await answered.opened;
    return text("Done");
  }
  const servers = { board: { server: () => serverWith({ hang }, boardServer()) } };
  const host = await startHost({ database, servers, retentionDays: 30 });
  const file = await (await host.upload("a.txt", "text/plain", "Old", "old")).json();
  await host.client("old").say(call("board__show"));
  await host.client("old").sayWithFiles("Read this", [file]);
  await host.client("used").say(call("board__show"));
  for (const id of ["recent", "crashed"]) await host.client(id).say("Hello");
  const running = host.client("running");
  const turn = running.say(call("board__hang"));
  await called.opened;
  const daysAgo = (days: number) => Date.now() - days * DAY_MS;
  withDatabase(database, (outside) =>
    outside.exec(`
      update oriel_threads set updated_at = case id when 'recent' then ${daysAgo(29)} else ${daysAgo(31)} end;
      update oriel_threads set run_holder = 'a process that died' where id = 'crashed';
      update oriel_views set called_at = ${daysAgo(31)};
      update oriel_views set context_at = ${daysAgo(1)} where thread_id = 'used';
      with recursive many(n) as (select 1 union all select n + 1 from many where n < 120)
      insert into oriel_threads (id, owner_id, state_json, interrupts_json, created_at, updated_at)
      select 'many ' || n, 'bob', '{}', '[]', 0, 0 from many`),
  );

  vi.advanceTimersByTime(3_600_000);
  await vi.waitFor(() => expect(host.logs.join()).toContain('30 days. {"count":122}'), 10_000);

  expect(
    rowsOf(database)
      .oriel_threads.map(({ id }: any) => id)
      .sort(),
  ).toEqual(["recent", "running", "used"]);
  const { oriel_views, oriel_attachments } = rowCounts(database);
  expect([oriel_views, oriel_attachments]).toEqual([1, undefined]);
  answered.open();
  await turn;
  expect(running.reply).toBe("Done");
});

test("retention deletes a dashboard only once it is archived, and is off by default", async () => {
  const database = scratchFile("oriel.db");
  const canvas = await startCanvas({ database });
  const api: any = canvas.as({ id: "ann" });
  for (const title of ["Old", "Old and archived", "Archived"]) {
    const { dashboardId } = await api.canvas_create({ title, ...BOARD });
    if (title !== "Old") await api.canvas_edit({ dashboardId, revision: 1, archived: true });
  }
  withDatabase(database, (outside) =>
    outside.exec("update oriel_dashboards set updated_at = 0 where title like 'Old%'"),
  );
  const titles = () =>
    rowsOf(database)
      .oriel_dashboards.map(({ title }: any) => title)
      .sort();
  await (await startCanvas({ database })).close();
  expect(titles()).toHaveLength(3);

  await startCanvas({ database, retentionDays: 30 });
  await vi.waitFor(() => expect(titles()).toEqual(["Archived", "Old"]), 10_000);
  expect(rowCounts(database).oriel_dashboard_revisions).toBe(3);
});
