import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { call, startHost } from "../support/host.ts";
import { ask, eventually, MAY_HAVE_RUN, reaches, servers, toolNames } from "../support/partner-checks.ts";
import { boardServer, modernPartner } from "../support/partners.ts";
import { rawPartner } from "../support/raw-partner.ts";
import { closedPort, serve } from "../support/serve.ts";

describe("a failing partner", () => {
  test("that is down is named once in the chat, without its address, and comes back by itself", async () => {
    const { url, port } = await closedPort();
    const host = await startHost({ servers: { board: { url: `${url}/mcp?key=SECRET`, title: "Board" } } });
    const client = host.client();
    await client.say("hi");
    await client.say(call("board__echo"));
    const reason = "Board is unavailable: the connection was refused.";
    expect(client.notices).toEqual([{ kind: "server-unavailable", text: reason }]);
    expect(client.reply).toBe(`Error: ${reason}`);
    expect(host.model.prompts[0].system).toContain(reason);
    expect(JSON.stringify([client.events, host.logs, host.model.prompts])).not.toContain("SECRET");

    await modernPartner(undefined, port);
    await eventually(async () => expect((await servers(host))[0].status).toBe("ready"));
    expect(await ask(host, "board__echo")).toBe("board {}");
  });

  test("that goes down later fails its call with the cause", async () => {
    const partner = await modernPartner();
    const host = await startHost({ servers: { board: { url: partner.url } } });
    await eventually(async () => expect(await toolNames(host)).toContain("board__echo"));
    await partner.stop();
    const client = host.client();
    await client.say(call("board__echo"));
    expect(client.reply).toMatch(/The request to board failed: the connection was (refused|cut)\./);
    expect(client.notices).toEqual([expect.objectContaining({ kind: "server-unavailable" })]);
  });

  test("that never answers holds up only one turn, even with new credentials each time", async () => {
    const silent = await serve(() => {});
    const server = () => boardServer();
    let minted = 0;
    const given = () => ({ silent: { url: silent.url, headers: { "x-token": `${minted++}` } }, board: { server } });
    const host = await startHost({ servers: given });
    const client = host.client();
    await client.say(call("board__echo"));
    expect(client.reply).toBe("board {}");
    expect(client.notices[0].text).toBe("silent is unavailable: it has not answered yet.");

    // A turn that waited would be told of the refusal.
    const { url } = await serve((_, res) => setTimeout(() => res.writeHead(403).end(), 1800).unref());
    silent.url = url;
    expect((await servers(host))[0].status).toBe("connecting");
  });

  test.each(["server/discover", "initialize", "notifications/initialized", "tools/list"])(
    "that is silent at %s is marked unavailable",
    async (method) => {
      const { url } = await rawPartner({ [method]: () => {} });
      const host = await startHost({ servers: { s: { url, connectTimeoutMs: 150 } } });
      expect((await reaches(host, "unavailable")).reason).toBe("it did not answer in time");
    },
  );

  test("whose stream of notices is held back works without it", async () => {
    const listener = toNodeHandler(createMcpHandler(() => boardServer()));
    const { url } = await serve(
      (req, res) => req.headers["mcp-method"] === "subscriptions/listen" || listener(req, res),
    );
    const host = await startHost({ servers: { s: { url, connectTimeoutMs: 600 } } });
    await reaches(host, "ready");
    expect(await ask(host, "s__echo")).toBe("board {}");
  });

  test("with one slow tool keeps the others, and is unavailable only when it cannot list them", async () => {
    const partner = await rawPartner({ bad: () => {} });
    const host = await startHost({ servers: { s: { url: partner.url, timeoutMs: 400, connectTimeoutMs: 600 } } });
    await reaches(host, "ready");
    expect(await ask(host, "s__bad")).toBe(
      `Error: The request to s failed: it did not answer in time. ${MAY_HAVE_RUN}`,
    );
    expect([await ask(host, "s__good"), (await servers(host))[0].status]).toEqual(["fine", "ready"]);

    partner.answers["tools/list"] = () => {};
    await ask(host, "s__bad");
    await reaches(host, "unavailable");
    partner.answers["tools/list"] = undefined;
    await reaches(host, "ready");
    expect(partner.count("bad")).toBe(2);
  });

  test("that dies in a call does not get it again", async () => {
    const partner = await rawPartner({ bad: (res) => res.destroy() });
    const host = await startHost({ servers: { s: { url: partner.url } } });
    expect(await ask(host, "s__bad")).toContain(`the connection was cut. ${MAY_HAVE_RUN}`);
    expect([await ask(host, "s__good"), partner.count("bad")]).toEqual(["fine", 1]);
  });

  test.each([
    ["a web page", (res: any) => res.writeHead(200, { "content-type": "text/html" }).end("<p>Hi"), /as an MCP server/],
    ["a 401", (res: any) => res.writeHead(401).end(), /credentials are missing or wrong/],
    ["a 500", (res: any) => res.writeHead(500).end("stack trace"), /HTTP 500/],
  ])("that answers with %s is described", async (_, answer, reason) => {
    const { url } = await serve((_req, res) => answer(res));
    const host = await startHost({ servers: { s: { url } } });
    await eventually(async () => expect((await servers(host))[0].reason).toMatch(reason));
  });

  test("whose command is missing is described", async () => {
    const host = await startHost({ servers: { s: { command: "oriel-no-such-command" } } });
    await eventually(async () => expect((await servers(host))[0].reason).toBe("its command was not found"));
  });
});
