import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { startHost } from "../support/host.ts";
import { boardServer, PNG } from "../support/partners.ts";
import { PROVIDERS, startMock } from "../support/providers.ts";
import { closedPort, serve } from "../support/serve.ts";

afterEach(() => void vi.unstubAllEnvs());

test.each(PROVIDERS)("%s carries parallel calls, their results and a second turn", async (_, path, modelAt) => {
  const mock = await startMock();
  const toolCalls = [
    { name: "board__show", arguments: "{}" },
    { name: "board__echo", arguments: '{"n":1}' },
  ];
  mock.on({ predicate: ({ messages }) => messages.at(-1)?.role === "tool" }, { content: "There are three cards." });
  mock.on({ userMessage: "Show the board" }, { toolCalls });
  mock.on({ userMessage: "Thanks" }, { content: "Any time." });

  const host = await startHost({ model: modelAt(mock.url), servers: { board: { server: () => boardServer() } } });
  const client = host.client();
  await client.say("Show the board");
  expect(client.reply).toBe("There are three cards.");
  expect(client.activities("mcp-apps")).toHaveLength(1);
  await client.say("Thanks");
  expect(client.reply).toBe("Any time.");

  const requests = mock.getRequests();
  expect(requests.map((request) => request.path)).toEqual(Array(3).fill(expect.stringContaining(path)));
  const { tools, messages } = requests[2].body as any;
  expect(tools.map((tool: any) => tool.function.name)).toEqual(["board__show", "board__echo", "board__wipe"]);
  const results = messages.filter(({ role }: any) => role === "tool").map(({ content }: any) => content);
  expect(results).toEqual([expect.stringContaining("3 cards"), expect.stringContaining("board {")]);
});

test.each(PROVIDERS)("%s refusing the key is named in the chat, without the key", async (_, _path, modelAt) => {
  const error = { type: "error", error: { type: "auth", code: 401, status: "DENIED", message: "Bad key sk-SECRET" } };
  const { url } = await serve((_req, res) => void res.writeHead(401).end(JSON.stringify(error)));
  const host = await startHost({ model: modelAt(url) });
  const client = host.client();
  await client.say("hi");
  expect(client.notices).toEqual([
    { kind: "error", text: "The model failed: the provider refused the API key (HTTP 401)." },
  ]);
  expect(host.logs.join()).not.toContain("SECRET");
});

test.each(PROVIDERS)("%s takes an image and a PDF, and its reasoning is stored", async (_, _path, modelAt) => {
  const mock = await startMock();
  mock.on({ predicate: () => true }, { reasoning: "It is one pixel.", content: "A dot." });
  const host = await startHost({ model: modelAt(mock.url) });
  const uploads = [await host.upload("a.png", "image/png", PNG), await host.upload("b.pdf", "", "%PDF-1.4")];
  await host.client().sayWithFiles("What is this?", await Promise.all(uploads.map((upload) => upload.json())));
  expect((await host.reopen()).messages.slice(1)).toMatchObject([
    { role: "reasoning", content: "It is one pixel." },
    { role: "assistant", content: "A dot." },
  ]);
});

test("Anthropic gets its signed reasoning back with a call's result", async () => {
  const mock = await startMock();
  mock.on({ predicate: ({ messages }) => messages.at(-1)?.role === "tool" }, { content: "Three cards." });
  mock.on(
    { userMessage: "Show" },
    { reasoning: "I need the board.", toolCalls: [{ name: "board__show", arguments: "{}" }] },
  );
  const fetched = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => fetched.mockRestore());
  const host = await startHost({
    model: PROVIDERS[0][2](mock.url),
    servers: { board: { server: () => boardServer() } },
  });
  await host.client().say("Show");
  const [, request] = fetched.mock.calls.findLast(([url]) => String(url).startsWith(mock.url))!;
  expect(JSON.parse(request!.body as string).messages[1].content).toMatchObject([
    { type: "thinking", thinking: "I need the board.", signature: expect.stringContaining("signature") },
    { type: "tool_use" },
  ]);
});

const TOO_LONG = [
  "prompt is too long: 210000 tokens > 200000 maximum",
  "Your input exceeds the context window of this model. Please adjust your input and try again.",
  "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
  "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens.",
];

test.each(PROVIDERS.map((provider, index) => [provider[0], provider[2], TOO_LONG[index]] as const))(
  "%s saying that the prompt is too long is understood",
  async (_, modelAt, message) => {
    const error = { type: "error", error: { type: "invalid_request_error", code: 400, status: "INVALID", message } };
    const { url } = await serve((_req, res) => void res.writeHead(400).end(JSON.stringify(error)));
    const client = (await startHost({ model: modelAt(url) })).client();
    await client.say("hi");
    expect(client.notices).toEqual([{ kind: "error", text: expect.stringContaining("is too long for the model") }]);
  },
);

test("an OpenAI-compatible address is never sent OpenAI's key", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-SECRET");
  const seen: unknown[] = [];
  const { url } = await serve((req, res) => void res.writeHead(400).end(String(seen.push(req.headers.authorization))));
  await (await startHost({ model: { baseURL: url, model: "x" } })).client().say("hi");
  expect(seen).toEqual([undefined]);
});

test("a model server that is down is named in the chat", async () => {
  const client = (await startHost({ model: { baseURL: (await closedPort()).url, model: "x" } })).client();
  await client.say("hi");
  expect(client.notices).toEqual([{ kind: "error", text: "The model failed: the connection was refused." }]);
});
