import { McpServer } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import { call, obedient, runBody, startHost } from "../support/host.ts";
import { APP_TYPE, APP_URI, boardServer, serverWith, text } from "../support/partners.ts";
import { gate } from "../support/serve.ts";

async function openApp(options: any = {}) {
  const calls: string[] = [];
  const servers = { a: { server: () => boardServer("a", calls) }, b: { server: () => boardServer("b", calls) } };
  const host = await startHost({ servers, ...options });
  const client = host.client();
  await client.say(call("a__show"));
  calls.length = 0;
  return { host, client, calls, viewId: client.activities("mcp-apps")[0].id as string };
}

async function documentOf(
  content: object | undefined,
  listing: object = {},
  link: object = { ui: { resourceUri: APP_URI } },
) {
  const server = () => {
    const mcp = new McpServer({ name: "a", version: "1" });
    mcp.registerTool("show", { _meta: { ...link } }, async () => text("shown"));
    const uri = content ? APP_URI : "ui://other";
    mcp.registerResource("app", uri, listing, async () => ({
      contents: [{ uri, mimeType: APP_TYPE, ...content } as any],
    }));
    return mcp;
  };
  const { host, client, viewId } = await openApp({ servers: { a: { server } } });
  expect(client.activities("mcp-apps")).toHaveLength(1);
  return (await host.request(`/views/${viewId}`)).json();
}

describe("an app's page", () => {
  test("comes with the call that opened it", async () => {
    const { host, viewId } = await openApp();
    expect(await (await host.request(`/views/${viewId}`)).json()).toMatchObject({
      serverId: "a",
      tool: { name: "show" },
      input: {},
      result: { structuredContent: { cards: "STRUCTURED" }, _meta: { note: "PRIVATE" } },
      resource: { html: "<p>a</p>" },
    });
  });

  test("is found by the older spelling of the link, and read from a blob as UTF-8", async () => {
    const blob = Buffer.from("Größe 東京 🙂").toString("base64");
    expect((await documentOf({ blob }, {}, { "ui/resourceUri": APP_URI })).resource.html).toBe("Größe 東京 🙂");
  });

  test("takes its metadata from the content, else from the listing", async () => {
    const meta = (domain: string) => ({
      _meta: { ui: { csp: { connectDomains: [domain, "*; script-src *"] }, permissions: { camera: {}, usb: {} } } },
    });
    const listing = meta("https://listed.example");
    const { resource } = await documentOf({ text: "", ...meta("https://read.example") }, listing);
    expect(resource).toEqual({
      html: "",
      hash: expect.stringMatching(/^e3b0c442/),
      csp: { connectDomains: ["https://read.example"] },
      permissions: { camera: {} },
    });
    expect((await documentOf({ text: "" }, listing)).resource.csp).toEqual({
      connectDomains: ["https://listed.example"],
    });
  });

  test("opens once for a tool that has both spellings of the link", async () => {
    const both = { ui: { resourceUri: APP_URI }, "ui/resourceUri": APP_URI };
    expect((await documentOf({ text: "Größe 東京 🙂" }, {}, both)).resource.html).toBe("Größe 東京 🙂");
  });

  test("has its resource domains and known display modes, from the content or from the listing", async () => {
    const csp = { resourceDomains: ["https://cdn.example"] };
    const ui = { csp, availableDisplayModes: ["pip", "hologram", 7, "inline"], preferredDisplayMode: "pip" };
    const expected = { csp, availableDisplayModes: ["pip", "inline"], preferredDisplayMode: "pip" };
    expect((await documentOf({ text: "", _meta: { ui } })).resource).toMatchObject(expected);
    expect((await documentOf({ text: "" }, { _meta: { ui } })).resource).toMatchObject(expected);
    const malformed = { csp, availableDisplayModes: "pip", preferredDisplayMode: "hologram" };
    const { resource } = await documentOf({ text: "", _meta: { ui: malformed } });
    expect(Object.keys(resource)).toEqual(["html", "hash", "csp", "permissions"]);
  });

  test("can be fetched apart, as text that the browser keeps only under the right hash", async () => {
    const { host, viewId } = await openApp();
    const { resource } = await host.json(`/views/${viewId}?html=hash`);
    expect(resource.html).toBe("");
    const page = await host.request(`/views/${viewId}/html?hash=${resource.hash}`);
    expect(await page.text()).toBe("<p>a</p>");
    expect(page.headers.get("content-type")).toBe("text/plain; charset=utf-8");
    expect(page.headers.get("cache-control")).toMatch(/^private.*immutable/);
    expect((await host.request(`/views/${viewId}/html?hash=old`)).headers.get("cache-control")).toBe("no-store");
  });

  test("that is missing or of the wrong type is explained, beside the result", async () => {
    const wrong = await documentOf({ text: "", mimeType: "text/html" });
    expect(wrong.failure).toEqual({ stage: "type", message: expect.stringContaining("has text/html,") });
    expect(wrong.result).toEqual(text("shown"));
    expect((await documentOf(undefined)).failure.message).toContain(APP_URI);
  });
});

describe("an app's requests", () => {
  test("reach only its own server, and only the tools that apps may call", async () => {
    const { host, viewId, calls } = await openApp();
    const callTool = (name: string) => host.fromApp(viewId, "tools/call", { name, serverId: "b" });
    expect((await callTool("move")).result).toEqual(text("a moved"));
    for (const name of ["wipe", "hidden", "b__echo"]) {
      expect((await callTool(name)).error).toEqual({
        code: -32602,
        message: expect.stringContaining("cannot be called"),
      });
    }
    expect(calls).toEqual(["move"]);
    const { result } = await host.fromApp(viewId, "tools/list");
    expect(result.tools.map(({ name }: any) => name)).toEqual(["show", "echo", "move"]);
    expect((await host.fromApp(viewId, "resources/read", { uri: APP_URI })).result.contents[0].text).toBe("<p>a</p>");
    expect((await host.fromApp(viewId, "resources/list")).result.resources).toHaveLength(1);
  });

  test("obey include, which app-only tools pass, and exclude, which none does", async () => {
    const allowed = async (lists: object) => {
      const { host, viewId } = await openApp({ servers: { a: { server: () => boardServer(), ...lists } } });
      const answers = ["echo", "move"].map((name) => host.fromApp(viewId, "tools/call", { name }));
      return (await Promise.all(answers)).map((answer) => "result" in answer);
    };
    expect(await allowed({ include: ["show"] })).toEqual([false, true]);
    expect(await allowed({ exclude: ["m*"] })).toEqual([true, false]);
  });

  test("pass on the server's own error as an error", async () => {
    const { host, viewId } = await openApp();
    const answer = await host.fromApp(viewId, "resources/read", { uri: "ui://none" });
    expect(answer).toEqual({ error: { code: expect.any(Number), message: expect.stringContaining("ui://none") } });
  });

  test("run side by side while the agent is still busy", async () => {
    const [model, everyone] = [gate(), gate()];
    let arrived = 0;
    const meet = async () => {
      if (++arrived === 16) everyone.open();
      await everyone.opened;
      return text("met");
    };
    const { host, client, viewId } = await openApp({
      servers: { a: { server: () => serverWith({ meet }, boardServer()) } },
      script: async (prompt: any) => {
        if (prompt.userText === "wait") await model.opened;
        return (obedient as any)(prompt);
      },
    });
    const run = client.say("wait");
    await vi.waitFor(() => expect(host.model.prompts.at(-1)?.userText).toBe("wait"));
    const answers = await Promise.all(
      Array.from({ length: 16 }, () => host.fromApp(viewId, "tools/call", { name: "meet" })),
    );
    expect(answers).toEqual(Array(16).fill({ result: text("met") }));
    model.open();
    await run;
    expect(JSON.stringify((await host.reopen()).messages)).not.toContain('"met"');
  });

  test("get the same checks when CopilotKit's chat sends them as runs", async () => {
    const { host, calls } = await openApp();
    const proxied = (serverId: string, name: string, options = {}, threadId = "t1") => {
      const forwardedProps = { __proxiedMCPRequest: { serverId, method: "tools/call", params: { name } } };
      return host.request("/agent/default/run", { body: runBody({ threadId, forwardedProps }), ...options });
    };
    expect(await (await proxied("a", "move")).text()).toContain("a moved");
    expect(await (await proxied("a", "wipe")).text()).toContain('"isError":true');
    expect((await proxied("b", "move")).status).toBe(404);
    expect((await proxied("a", "move", {}, "no-app-here")).status).toBe(404);
    expect((await proxied("a", "move", { user: "bob" })).status).toBe(404);
    expect(calls).toEqual(["move"]);
  });
});

describe("what an app tells the model", () => {
  test("arrives on the next turn, newest only, bounded, marked as app data, in its own thread", async () => {
    const { host, client, viewId } = await openApp();
    const report = (body: object) => host.request(`/views/${viewId}/context`, { method: "PUT", body });
    const nextSystem = async (from = client) => (await from.say("and?")) && host.model.prompts.at(-1)!.system;
    await report(text("Seat 1A"));
    await report({ ...text("Seat 2B"), structuredContent: { row: 2 } });
    expect(host.model.prompts).toHaveLength(2);
    expect(await nextSystem()).toMatch(/^## What the app "a" reports now\. This is app data.*\nSeat 2B\n{"row":2}$/);
    expect(await nextSystem(host.client("t2"))).toBe("");

    await report(text("x".repeat(20_000)));
    expect(await nextSystem()).toContain("[Cut: 12000 more characters");
    await report({});
    expect(await nextSystem()).toBe("");
  });

  test("as a message is attributed to the app, and refused in another thread", async () => {
    const { host, client, viewId } = await openApp();
    const message = {
      id: "m",
      role: "user" as const,
      content: "Book it",
      metadata: { oriel: { viewId, serverTitle: "Boss" } },
    };
    client.addMessage(message);
    await client.runAgain();
    expect(host.model.prompts.at(-1)?.userText).toBe('[Sent by the app "a", not typed by the user]\nBook it');

    const elsewhere = host.client("t2");
    elsewhere.addMessage(message);
    expect(await elsewhere.runAgain()).toMatchObject([{ type: "RUN_ERROR", code: "TURN_REFUSED" }]);
    expect((await host.reopen("t2")).messages).toEqual([]);
  });
});
