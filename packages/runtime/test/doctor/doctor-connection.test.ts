import { readFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkServer } from "../../src/doctor/index.ts";
import { printable } from "../../src/doctor/printable.ts";
import { fault, stage } from "../../src/doctor/report.ts";
import { Secrets } from "../../src/partners/transports/secrets.ts";
import { found, problems } from "../support/doctor.ts";
import { modernPartner, serverWith, text } from "../support/partners.ts";
import { closedPort, serve } from "../support/serve.ts";
import { tool, writtenServer } from "../support/written-server.ts";

const answering = async (status: number, headers = {}, body = "") =>
  (await serve((_, res) => void res.writeHead(status, headers).end(body))).url;

test.each([
  ["nothing listens", async () => (await closedPort()).url, /refused.*Start the server/],
  ["the path is wrong", () => answering(404), /HTTP 404.*Check the path/],
  ["it crashes", () => answering(502), /HTTP 502.*See the log/],
  ["it is a web page", () => answering(200, { "content-type": "text/html" }, "<p>Shop</p>"), /serves a web page/],
  ["it has no TLS", async () => (await answering(200)).replace("http", "https"), /speaks https/],
])("when %s, the connection fails with its own advice", async (_, start, advice) => {
  const report = await checkServer({ url: await start() });
  expect(report.stages.map(({ status }) => status)).toEqual(["fault", ...Array(7).fill("skipped")]);
  expect(JSON.stringify(found(report, "no_connection"))).toMatch(advice);
});

test("a silent server and a silent command end at the time limit", async () => {
  const silent = [
    { url: (await serve(() => {})).url },
    { command: process.execPath, args: ["-e", "process.stdin.resume()"] },
  ];
  for (const report of await Promise.all(silent.map((endpoint) => checkServer(endpoint, { timeoutMs: 150 })))) {
    expect(found(report, "no_connection")[0]!.message).toContain("did not answer in time");
  }
});

test("the newest protocol and old SSE are both reached, and named", async () => {
  let transport: SSEServerTransport;
  const old = await serve(async (req, res) => {
    if (req.url!.startsWith("/messages")) return transport.handlePostMessage(req, res);
    if (req.method !== "GET") return void res.writeHead(405).end();
    transport = new SSEServerTransport("/messages", res);
    await new McpServer({ name: "old", version: "1" }).connect(transport);
  });
  const modern = await modernPartner(() => serverWith({ hi: () => text("hi") }));
  const summaryOf = async (url: string) => (await checkServer({ url })).stages[0]!.summary;
  expect(await summaryOf(modern.url)).toBe("tools 1.0.0, over Streamable HTTP, protocol 2026-07-28");
  expect(await summaryOf(`${old.url}/sse`)).toContain("old 1, over the deprecated HTTP+SSE");
});

test("a command that crashes shows its last words, without escapes or the values that it was given", async () => {
  const script = 'console.error("\\x1b[2Jbad key", process.env.KEY, process.env.PIN); process.exit(1)';
  const env = { KEY: "sk-very-secret-key", PIN: "4711" };
  const report = await checkServer({ command: process.execPath, args: ["-e", script], env });
  expect(found(report, "no_connection")[0]!.details).toEqual(["stderr: \\u{1b}[2Jbad key [hidden] [hidden]"]);
  const missing = await checkServer({ command: "node server.js" });
  expect(found(missing, "no_connection")[0]!.fix).toContain("Do not quote it");
});

test("what a server says of itself and its tools cannot repeat a key or carry an escape", async () => {
  const { url } = await writtenServer({ name: "\x1b]0;title\x07 acme", tools: [tool("tenant-42 \x9b2J\n\u202e")] });
  const report = await checkServer({ url: `${url}?key=in-the-query`, headers: { "x-tenant": "tenant-42" } });
  expect(report.target).toBe(url);
  expect(report.stages[0]!.summary).toMatch(/^\\u\{1b\}\]0;title\\u\{7\} acme/);
  expect(found(report, "renamed")[0]!.details).toEqual(["[hidden] \\u{9b}2J \\u{202e}"]);
});

test("no text in a report keeps a control character", () => {
  const endpoint = { command: "x" };
  const unit = fc.oneof(fc.string({ unit: "binary-ascii" }), fc.string({ unit: "binary" }));
  const property = fc.property(unit, (said) => {
    const stages = [stage("tools", said, [fault("code", said, said, [said])])];
    const safe = printable(
      { target: said, faults: 1, warnings: 0, durationMs: 0, stages },
      endpoint,
      new Secrets(endpoint),
    );
    const { summary, findings } = safe.stages[0]!;
    expect([safe.target, summary, ...Object.values(findings[0]!)].join()).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });
  fc.assert(property, { seed: 5 });
});

test("the doctor loads neither CopilotKit nor a model's SDK", () => {
  const files = new Set([new URL("../../src/doctor/index.ts", import.meta.url).href]);
  const packages = new Set<string>();
  for (const file of files) {
    for (const [, name] of readFileSync(new URL(file), "utf8").matchAll(
      /^(?:import|export) (?!type )[^;]*? from "(.+)";$/gm,
    )) {
      if (name!.startsWith(".")) files.add(new URL(name!, file).href);
      else packages.add(name!);
    }
  }
  expect(packages).toContain("@modelcontextprotocol/client");
  expect([...packages].join(" ")).not.toMatch(/copilotkit|ag-ui|\bai\b|database/);
});

/** A server that answers 401, and is its own authorization server. `null` leaves a document out. */
async function guarded({ resource = {}, issuer = {} }: { resource?: object | null; issuer?: object | null }) {
  const requests: string[] = [];
  const { url: origin } = await serve((req, res) => {
    requests.push(`${req.method} ${req.url}`);
    const documents: Record<string, object | null> = {
      "/resource": resource && { resource: `${origin}/mcp`, authorization_servers: [origin], ...resource },
      "/.well-known/oauth-authorization-server": issuer && {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        ...issuer,
      },
    };
    const document = documents[req.url!];
    if (document) return void res.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(document));
    const challenge = resource
      ? { "www-authenticate": `Bearer resource_metadata="${origin}/resource", scope="read"` }
      : {};
    res.writeHead(req.url === "/mcp" ? 401 : 404, challenge).end(req.headers.authorization);
  });
  return { url: `${origin}/mcp`, requests };
}

test("for a 401 it says how a client can register, and registers none", async () => {
  const { url, requests } = await guarded({ issuer: { client_id_metadata_document_supported: true } });
  const report = await checkServer({ url });
  expect(problems(report)).toEqual(["sign-in warning not_signed_in"]);
  expect(found(report, "registration")[0]!.details!.join()).toMatch(/dynamic registration.*client metadata document/);
  expect(requests.filter((request) => request.startsWith("POST"))).toEqual(["POST /mcp"]);

  const refused = await checkServer({ url, headers: { authorization: "Bearer expired-token" } });
  expect(problems(refused)).toEqual(["sign-in fault headers_refused"]);
  expect(JSON.stringify(refused)).not.toContain("expired-token");
});

test.each([
  [{ resource: null, issuer: null }, "fault key_needed", "--header"],
  [{ resource: null }, "warning oauth_metadata_missing", "oauth-protected-resource"],
  [{ issuer: null }, "fault oauth_metadata_missing", "authorization_servers"],
  [{ resource: { resource: "http://127.0.0.1/other" } }, "fault oauth_broken", "Set `resource`"],
  [{ issuer: { issuer: "http://127.0.0.1/other" } }, "fault oauth_broken", "Make `issuer`"],
  [{ issuer: { code_challenge_methods_supported: ["plain"] } }, "fault oauth_broken", "S256"],
  [{ issuer: { code_challenge_methods_supported: undefined } }, "warning pkce_undeclared", "S256"],
  [{ issuer: { registration_endpoint: undefined } }, "warning registration_by_hand", "clientId"],
])("OAuth metadata with %j is a %s", async (documents, problem, fix) => {
  const report = await checkServer({ url: (await guarded(documents)).url });
  expect(problems(report)[0]).toBe(`sign-in ${problem}`);
  expect(found(report, problem.split(" ")[1]!)[0]!.fix).toContain(fix);
});
