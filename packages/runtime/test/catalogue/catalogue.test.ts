import { json } from "node:stream/consumers";
import { afterEach, describe, expect, test, vi } from "vitest";
import { call, OUR_CHAT, startHost } from "../support/host.ts";
import { callWith, listing, pagedPartner, tool } from "../support/listing-partner.ts";
import { requestFaults } from "../support/provider-rules.ts";
import { PROVIDERS, startMock } from "../support/providers.ts";
import { serve } from "../support/serve.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const string = { type: "string" };
const field = (schema: unknown, more: object = {}) => ({ properties: { value: schema }, ...more });
const nested = (levels: number): object => (levels ? { type: "object", ...field(nested(levels - 1)) } : string);
const bomb = (wrap: (next: object) => object) => ({
  $defs: Object.fromEntries(Array.from({ length: 40 }, (_, n) => [n, n ? wrap({ $ref: `#/$defs/${n - 1}` }) : string])),
  ...field({ $ref: "#/$defs/39" }),
});

const AWKWARD = [
  tool("union_items", field({ type: "array", items: { type: ["object", "string"], properties: { id: string } } })),
  tool(
    "recursive",
    field({ $ref: "#/$defs/Node" }, { $defs: { Node: field({ type: "array", items: { $ref: "#/$defs/Node" } }) } }),
  ),
  tool("either", {
    anyOf: [
      { properties: { id: string }, required: ["id"] },
      { properties: { email: string }, required: ["email"] },
    ],
  }),
  tool("booleans", { properties: { any: true, never: false, list: { type: "array" } }, required: ["unnamed"] }),
  tool("odd_fields", { properties: { $filter: string, "page[size]": { type: "integer" } }, required: ["$filter"] }),
  tool("enums", field({ enum: ["", "a", 1, null, { b: 2 }] })),
  tool("outside", field({ $ref: "https://schemas.example/person.json" })),
  tool("wordy", field({ type: "string", format: "uri", pattern: "^(?!x)" }), {
    description: `\ud83d${"long ".repeat(1e5)}`,
  }),
  tool("9 lives/à la.carte".repeat(9), nested(60)),
  tool(
    "wide_bomb",
    bomb((next) => ({ properties: { a: next, b: next, c: next } })),
  ),
];

/** A provider that refuses what the real one does, and otherwise answers as `mock` says. */
async function strictProvider() {
  const mock = await startMock();
  const bodies: any[] = [];
  const { url } = await serve(async (req, res) => {
    const body = await json(req);
    bodies.push(body);
    const message = requestFaults(body).join("; ");
    if (message) return void res.writeHead(400).end(JSON.stringify({ error: { message } }));
    const headers = { "content-type": "application/json" };
    const answer = await fetch(mock.url + req.url, { method: "POST", headers, body: JSON.stringify(body) });
    res.writeHead(answer.status, { "content-type": "text/event-stream" }).end(await answer.text());
  });
  return { url, mock, bodies };
}

describe.each(PROVIDERS)("%s", (_, path, modelAt) => {
  test("takes a request with every awkward schema, and the calls reach the server as it named them", async () => {
    const { url, mock, bodies } = await strictProvider();
    const tools = [
      tool("plain"),
      ...AWKWARD,
      tool(
        "bomb",
        bomb((next) => ({ allOf: [next, next] })),
      ),
    ];
    const host = await startHost({ model: modelAt(url), servers: { s: { server: listing(tools) } } });
    mock.on({ predicate: ({ messages }) => messages.at(-1)?.role === "tool" }, { content: "Done." });
    mock.on({ userMessage: "Go" }, { toolCalls: [{ name: "s__either", arguments: '{"id":"7"}' }] });
    const client = host.client();
    await client.say("Go");
    expect(client.notices).toEqual([]);
    expect(client.results).toEqual(['either {"id":"7"}']);
    expect(mock.getRequests()[0].body?.tools).toHaveLength(tools.length - 1);
    expect(JSON.stringify(bodies[0]).length).toBeLessThan(80_000);
    expect(bodies[0].tools[0].strict).toBe(path === "/v1/responses" ? false : undefined);
    expect(host.logs.filter((line) => line.includes("set aside"))).toEqual([
      expect.stringContaining('The tool "bomb" of the server "s" is set aside: its input schema is too large'),
    ]);

    // The browser's tools go as they are, which shows that this provider would have refused.
    await client.say("Go", {
      tools: AWKWARD.slice(0, 3).map(({ name, inputSchema }) => ({ name, description: name, parameters: inputSchema })),
    });
    expect(client.notices).toMatchObject([{ kind: "error" }]);
  });
});

async function offered(host: any): Promise<string[]> {
  const [{ tools }] = await vi.waitUntil(async () => {
    const servers = await host.json("/servers?threadId=t1");
    return servers[0].status === "ready" && servers;
  }, 10_000);
  return tools.map(({ name }: any) => name);
}

describe("a list", () => {
  test("loses only its malformed tools, each named once in the log", async () => {
    const header = (type: string) => field({ type, "x-mcp-header": "Region" });
    const tools = [
      ...[tool("good"), tool("good"), tool("good", field(string)), null, { name: 5 }],
      ...[
        { name: "bare", description: null },
        { name: "untyped", inputSchema: { oneOf: [field(string)] } },
      ],
      ...[{ name: "text", inputSchema: "none" }, tool("array", { type: "array" }), tool("deep", nested(400))],
      ...[tool("header", header("string")), tool("bad_header", header("object"))],
      tool("line\nbreak", {}, { annotations: { readOnlyHint: "yes" } }),
    ];
    let listings = 0;
    const partner = await pagedPartner(() => ({ tools: ++listings > 1 ? [...tools, tool("late")] : tools }));
    const host = await startHost({ servers: { s: partner } });
    expect(await offered(host)).toEqual(["s__good", "s__bare", "s__untyped", "s__header"]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61_000 });
    await vi.waitFor(async () => expect(await offered(host)).toContain("s__late"), 10_000);
    expect(
      host.logs.map((line) => /^The tool (.*) of the server "s" is set aside: (.*)\./.exec(line)?.slice(1).join(" ")),
    ).toEqual([
      '"good" an earlier tool has the same name',
      '"" it must be an object',
      '"" `name` must be text',
      '"text" `inputSchema` must be an object',
      '"array" no object fits its input schema',
      '"deep" it is nested more than 200 levels deep',
      '"bad_header" an `x-mcp-header` is not on a string, integer or boolean field',
      '"line\\nbreak" `annotations.readOnlyHint` must be true or false',
    ]);
  });

  test("may have more pages than the SDK reads, and ends where its cursors go in a circle", async () => {
    const partner = await pagedPartner((cursor = "0") => ({
      tools: [tool(`t${cursor}`)],
      nextCursor: `${(+cursor + 1) % 70}`,
    }));
    expect(await offered(await startHost({ servers: { s: partner } }))).toHaveLength(70);
  });

  test("that never ends is kept up to its limit", async () => {
    const partner = await pagedPartner((cursor = "") => ({
      tools: Array.from({ length: 3000 }, (_, n) => tool(`t${cursor}_${n}`)),
      nextCursor: `${cursor}x`,
    }));
    const host = await startHost({ servers: { s: partner } });
    expect(await offered(host)).toHaveLength(10_000);
    expect(host.logs.join()).toContain('The rest of tools/list of the server "s" is set aside: it goes on past 10,000');
  });
});

describe("arguments", () => {
  test("are checked against the server's own schema before the person is asked", async () => {
    const audited: any[] = [];
    const tools = [...AWKWARD, tool("count", field({ type: "integer", maximum: 5 }))];
    const host = await startHost({
      audit: (entry) => void audited.push(entry),
      servers: { s: { server: listing(tools), trust: false } },
    });
    const client = host.client("t1", "ann", OUR_CHAT);
    await client.say(call("s__either"));
    expect(client.reply).toMatch(/do not fit the tool's schema, so the call was not made.*required property "id"/);
    await client.say(callWith("s__count", { value: 777_777 }));
    expect(client.reply).toMatch(/^[^#]*value: 777777 is greater than 5/);
    expect(client.asks).toEqual([]);
    expect(audited).toMatchObject([{ outcome: "refused" }, { outcome: "refused" }]);
    expect(JSON.stringify(audited)).not.toContain("777777");
    await client.say(callWith("s__wordy", { value: "no URI, and formats are not asserted" }));
    expect(client.asks).toMatchObject([{ kind: "approval" }]);
  });

  test("get their own names back", async () => {
    const host = await startHost({
      servers: { s: { server: listing(AWKWARD) } },
      script: ({ tools, results }) => {
        const [filter, size] = Object.keys(
          (tools.find(({ name }) => name === "s__odd_fields") as any).inputSchema.properties,
        );
        return results[0]
          ? { text: filter }
          : { calls: [{ tool: "s__odd_fields", args: { [filter]: "a", [size]: 2 } }] };
      },
    });
    const client = host.client();
    await client.say("Go");
    expect(client.reply).toMatch(/^_filter_\w{8}$/);
    expect(client.results).toEqual(['odd_fields {"$filter":"a","page[size]":2}']);
  });

  test("and results get past a pattern that would never finish, and other servers are still checked", async () => {
    const schema = { type: "object", ...field({ type: "string", pattern: "^(a+)+$" }) };
    const server = listing([tool("in", schema), tool("out", {}, { outputSchema: schema })]);
    const client = (await startHost({ servers: { slow: { server }, other: { server } } })).client();
    for (const name of ["in", "out"]) {
      await client.say(callWith(`slow__${name}`, { value: `${"a".repeat(80)}!` }));
      expect(client.reply).toMatch(`${name} {"value":"aaa`);
    }
    await client.say(callWith("other__in", { value: "b" }));
    expect(client.reply).toContain("String does not match pattern");
    await client.say(callWith("other__out", { value: "b" }));
    expect(client.reply).toContain("The tool ran, but its result does not fit its own output schema");
  });
});
