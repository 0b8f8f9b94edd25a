import { HttpAgent } from "@ag-ui/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { call, startHost } from "../support/host.ts";
import { boardServer, PNG } from "../support/partners.ts";
import { closedPort } from "../support/serve.ts";

const server = () => boardServer();
const ask = (content: unknown, fields: object = {}) => ({
  messages: [{ role: "user", content }],
  maxTokens: 100,
  ...fields,
});
const hello = { type: "text", text: "hello" };

async function appWith(sampling: any, options: object = {}) {
  const host = await startHost({ servers: { a: { server, sampling } }, instructions: "HOUSE RULES", ...options });
  const client = host.client();
  await client.say(call("a__show"));
  const viewId = client.activities("mcp-apps")[0].id;
  return { host, viewId, sample: (params: object) => host.fromApp(viewId, "sampling/createMessage", params) };
}

test("sampling is off until the operator allows it", async () => {
  const { host, sample } = await appWith(undefined);
  expect((await sample(ask(hello))).error.message).toBe("This product does not let a use its model.");
  expect(host.model.prompts).toHaveLength(2);
});

test("sampling takes text and images, caps the answer, and holds nothing of the thread", async () => {
  const { host, sample } = await appWith({ maxTokens: 50 });
  const doStream = vi.spyOn(host.model, "doStream");
  const image = { type: "image", data: PNG.toString("base64"), mimeType: "image/png" };
  const { result } = await sample(ask([hello, image], { systemPrompt: "Be brief.", includeContext: "allServers" }));
  expect(result).toEqual({
    role: "assistant",
    content: { type: "text", text: "You said: hello" },
    model: "scripted",
    stopReason: "endTurn",
  });
  expect(host.model.prompts.at(-1)).toMatchObject({
    system: "Be brief.",
    messages: [{ role: "user", text: "hello" }],
    files: [{ mimeType: "image/png" }],
    tools: [],
  });
  expect(doStream.mock.calls[0][0].maxOutputTokens).toBe(50);
  expect(JSON.stringify((await host.reopen()).messages)).not.toContain("hello");
});

test("a request that sampling cannot take is refused with the cause, before the model is asked", async () => {
  const { host, sample } = await appWith(true);
  const refusal = async (params: object) => (await sample(params)).error.message;
  expect(await refusal(ask({ type: "audio", data: "", mimeType: "audio/wav" }))).toContain("must be text or an image");
  expect(await refusal(ask({ type: "image", data: `${host.origin}/a.png`, mimeType: "image/png" }))).toContain(
    "base64",
  );
  expect(await refusal(ask(hello, { tools: [{ name: "t" }] }))).toContain("with tools is not supported");
  expect(await refusal(ask({ type: "text", text: "x".repeat(100_001) }))).toContain("at most 100,000 characters");
  expect(host.model.prompts).toHaveLength(2);
});

test("sampling is limited for a minute, and a failure of the model reaches the app as an error", async () => {
  const script = [{ calls: [{ tool: "a__show" }] }, { text: "Shown" }, { error: "Overloaded" }, { text: "Again" }];
  const { sample } = await appWith({ requestsPerMinute: 1 }, { script });
  vi.useFakeTimers({ toFake: ["setTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  expect((await sample(ask(hello))).error.message).toBe("The model failed: Overloaded.");
  expect((await sample(ask(hello))).error.message).toContain("Try again later");
  vi.advanceTimersByTime(60_000);
  expect((await sample(ask(hello))).result.content.text).toBe("Again");
});

test("sampling with an agent in place of a model is refused at start-up", async () => {
  const agent = new HttpAgent({ url: (await closedPort()).url });
  await expect(startHost({ agent, servers: { a: { server, sampling: true } } })).rejects.toThrow(
    "servers.a.sampling: needs `model`",
  );
});
