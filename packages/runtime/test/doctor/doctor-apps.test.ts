import { createServer as basicReact } from "@modelcontextprotocol/server-basic-react";
import { createServer as budget } from "@modelcontextprotocol/server-budget-allocator";
import { createServer as heatmap } from "@modelcontextprotocol/server-cohort-heatmap";
import { createServer as modeler } from "@modelcontextprotocol/server-scenario-modeler";
import { expect, test } from "vitest";
import { checkServer } from "../../src/doctor/index.ts";
import { found, problems } from "../support/doctor.ts";
import { sessionPartner } from "../support/partners.ts";
import { page, tool, writtenServer } from "../support/written-server.ts";

const check = async (written: Parameters<typeof writtenServer>[0], timeoutMs?: number) =>
  checkServer({ url: (await writtenServer(written)).url }, { timeoutMs });
const detailsOf = (report: any, code: string) => found(report, code).flatMap(({ details }) => details ?? []);

test.each(Object.entries({ basicReact, budget, heatmap, modeler }))(
  "the published app %s is clean",
  async (_, create) => {
    const report = await checkServer({ url: (await sessionPartner(0, create)).url });
    expect(report.stages.map(({ status }) => status)).toEqual(Array(8).fill("ok"));
  },
);

test("each mistake in a tool's metadata or schema is named with its tool, and no tool is called", async () => {
  const uri = "ui://a/main";
  const { url, methods } = await writtenServer({
    apps: { [uri]: {} },
    tools: [
      tool("web", { _meta: { ui: { resourceUri: "https://a.example/app" } } }),
      tool("nobody", { _meta: { ui: { visibility: "app" } } }),
      tool("both", { _meta: { ui: { resourceUri: uri }, "ui/resourceUri": "ui://a/old" } }),
      tool("flat", { _meta: { "ui/resourceUri": uri } }),
      tool("chatgpt", { _meta: { "openai/outputTemplate": uri } }),
      tool("misplaced", { _meta: { ui: { csp: {} } } }),
      tool("mute", { description: undefined }),
      tool("a.b c", { annotations: undefined }),
      tool("union", { inputSchema: { anyOf: [{ properties: { a: { type: "string" } } }, { properties: { b: {} } }] } }),
      tool("broken", { inputSchema: "string" }),
      tool("flat"),
      tool("long", {
        inputSchema: {
          type: "object",
          properties: Object.fromEntries(
            Array.from({ length: 60 }, (_, i) => [`f${i}`, { type: "string", description: "d".repeat(400) }]),
          ),
        },
      }),
    ],
  });
  const report = await checkServer({ url });
  const named = report.stages.flatMap(({ findings }) =>
    findings.map(({ code, details }) => [code, details?.map((one) => one.split(":")[0])]),
  );
  expect(Object.fromEntries(named)).toMatchObject({
    resource_uri_invalid: ["web"],
    visible_to_nobody: ["nobody"],
    resource_uri_conflict: ["both"],
    resource_uri_deprecated: ["flat"],
    chatgpt_only: ["chatgpt"],
    csp_on_tool: ["misplaced"],
    no_description: ["mute"],
    renamed: ["a.b c"],
    asks_approval: ["a.b c"],
    schema_rewritten: expect.arrayContaining(["union"]),
    tool_set_aside: ["broken", "flat"],
    heavy_tool: ["long"],
  });
  expect(report).toMatchObject({ faults: 3, warnings: 6 });
  expect(methods).not.toContain("tools/call");
});

test("an app that is missing, mistyped, empty, silent, heavy or unused fails at its own stage", async () => {
  const report = await check({
    tools: [tool("lost", { _meta: { ui: { resourceUri: "ui://missing" } } })],
    listed: [{ uri: "ui://unused", name: "unused" }],
    apps: {
      "ui://mistyped": { mimeType: "text/html+skybridge" },
      "ui://path": { text: "dist/index.html" },
      "ui://static": { text: "<p>Hello</p>" },
      "ui://chatgpt": { text: "<script>draw(window.openai.toolOutput)</script>" },
      "ui://heavy": {
        text: undefined,
        blob: Buffer.from(page(`<!--${"x".repeat(4.2 * 2 ** 20)}-->`)).toString("base64"),
      },
    },
  });
  expect(problems(report)).toEqual([
    "resources fault resource_unreadable",
    "resources warning resource_unused",
    "types fault resource_type",
    "types fault not_html",
    "types fault no_handshake",
    "types warning no_handshake",
    "size warning heavy_app",
  ]);
  expect(found(report, "resource_unreadable")[0]).toMatchObject({
    message: expect.stringContaining("Nothing at ui://missing"),
    details: ["Used by lost"],
  });
});

test("a missing capability, a list that fails and a read that hangs are told apart", async () => {
  const apps = { "ui://a": {} };
  expect(problems(await check({ apps, capabilities: { tools: {} } }))).toEqual([
    "resources warning no_resources_capability",
  ]);
  expect(problems(await check({ apps, capabilities: {} }))).toEqual(["tools warning no_tools_capability"]);
  const fail = () => Promise.reject(new Error("The database is down"));
  expect(problems(await check({ handlers: { "tools/list": fail } }))).toEqual(["tools fault list_failed"]);
  const hung = await check({ apps, handlers: { "resources/read": () => new Promise(() => {}) } }, 500);
  expect(JSON.stringify(hung)).toContain("did not answer in time");
});

const LOADS = `
<link rel="stylesheet" href="https://cdn.example/a.css"><script src="//cdn.example/a.js"></script>
<style>@font-face { src: url("https://fonts.cdn.example/a.woff2") } /* url(https://comment.example) */ i { fill: url(#a) }</style>
<img src="data:image/png;base64,AAAA" srcset="https://cdn.example/2x.png 2x"><iframe src="https://maps.example/embed?key=1"></iframe>
<a href="https://link.example">Docs</a><!-- <script src="https://old.example/a.js"></script> -->
<script type="application/json">{"code": "fetch('https://data.example')"}</script>
<script>fetch(\`https://api.example:8443/v1/\${id}\`); new WebSocket("wss://live.example"); const ns = "http://www.w3.org/2000/svg"; new Function("")</script>`;

test("undeclared addresses are found with the list that each belongs in, and declaring them clears the app", async () => {
  const bare = await check({ apps: { "ui://a": { text: page(LOADS) } } });
  const advice = found(bare, "csp_undeclared").map(({ level, fix }) => {
    const [, origins, list] = /(\[.*\]) to _meta\.ui\.csp\.(\w+)/.exec(fix!)!;
    return { level, list, origins: JSON.parse(origins!) };
  });
  expect(advice).toEqual([
    { level: "fault", list: "resourceDomains", origins: ["https://cdn.example", "https://fonts.cdn.example"] },
    { level: "fault", list: "frameDomains", origins: ["https://maps.example"] },
    { level: "warning", list: "connectDomains", origins: ["https://api.example:8443", "wss://live.example"] },
  ]);

  const _meta = { ui: { csp: Object.fromEntries(advice.map(({ list, origins }) => [list, origins])) } };
  const listed = [{ uri: "ui://listed", name: "listed", _meta }];
  const apps = { "ui://read": { text: page(LOADS), _meta }, "ui://listed": { text: page(LOADS) } };
  expect(problems(await check({ apps, listed }))).toEqual([]);
});

test("entries that are ignored or too narrow, relative addresses and blocked features are named", async () => {
  const csp = {
    resourceDomains: ["*", "*.cdn.example", "https://img.example/ok/"],
    connect_domains: [],
    frameDomains: "x",
  };
  const html = `<script src="/assets/main.js"></script><embed src="https://a.cdn.example/a.pdf">
    <img src="https://a.cdn.example/1"><img src="https://cdn.example/2"><img src="http://a.cdn.example/3">
    <img src="https://img.example/ok/4"><img src="https://img.example/5"><img src="https://a.cdn.example:8443/6">
    <script>new Function("a", body); WebAssembly.instantiate(bytes); new Worker(url)</script>`;
  const report = await check({
    apps: {
      "ui://a": { text: page(html), _meta: { ui: { csp } } },
      "ui://b": { _meta: { ui: { prefersBorder: true } } },
    },
    listed: [{ uri: "ui://b", name: "b", _meta: { ui: { csp: { connectDomains: ["https://api.example"] } } } }],
  });
  expect(detailsOf(report, "csp_undeclared").map((address) => address.at(-1))).toEqual(["2", "3", "5", "6"]);
  expect(detailsOf(report, "relative_address")).toEqual(["/assets/main.js"]);
  expect(detailsOf(report, "never_allowed")).toEqual(["https://a.cdn.example/a.pdf"]);
  expect(detailsOf(report, "csp_ignored").join("\n")).toMatch(
    /^resourceDomains: \*\nconnect_domains is not.*\nframeDomains is not a list$/,
  );
  expect(detailsOf(report, "csp_shadowed")).toEqual(["https://api.example"]);
  expect(problems(report).filter((problem) => problem.includes("needs_"))).toHaveLength(3);
});
