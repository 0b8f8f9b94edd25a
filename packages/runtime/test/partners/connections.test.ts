import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Connection } from "../../src/partners/connections/connection.ts";
import { startHost } from "../support/host.ts";
import { ask, eventually, reaches, toolNames } from "../support/partner-checks.ts";
import { modernPartner, serverWith, sessionPartner, text } from "../support/partners.ts";

describe("connections", () => {
  test("to a stateless partner are shared, and a warm turn costs only its calls", async () => {
    const partner = await modernPartner();
    const host = await startHost({ servers: { board: { url: partner.url } } });
    await eventually(async () => expect(await toolNames(host)).toContain("board__echo"));
    expect(partner.requests).toContain("server/discover");

    partner.requests.length = 0;
    expect([await ask(host, "board__echo"), await ask(host, "board__echo", "bob")]).toEqual(["board {}", "board {}"]);
    expect(partner.requests).toEqual(["tools/call", "tools/call"]);
  });

  test("that are shared are replaced after 10,000 answers, and lose no call", async () => {
    const partner = await modernPartner();
    const host = await startHost({ servers: { board: { url: partner.url } } });
    await eventually(async () => expect(await toolNames(host)).toContain("board__echo"));

    partner.requests.length = 0;
    const answers = vi.spyOn(Connection.prototype, "answers", "get").mockReturnValue(10_000);
    expect(await ask(host, "board__echo")).toBe("board {}");
    answers.mockRestore();
    expect(await ask(host, "board__echo", "bob")).toBe("board {}");
    expect(partner.requests.filter((method) => method === "server/discover")).toHaveLength(1);
  });

  test("with a session last, belong to one user, and end with a runtime that stores nothing", async () => {
    const partner = await sessionPartner();
    const host = await startHost({ servers: { s: { url: partner.url } }, database: ":memory:" });
    const users = ["ann", "bob", "cat"];
    expect(await Promise.all(users.map((user) => ask(host, "s__count", user)))).toEqual(["1", "1", "1"]);
    expect(await ask(host, "s__count", "ann", "another-thread")).toBe("2");
    expect(partner.sessions.size).toBe(3);
    await host.oriel.close();
    expect(partner.sessions.size).toBe(0);
  });

  test("keep one session's tools from other users", async () => {
    const host = await startHost({ servers: { s: { url: (await sessionPartner()).url } } });
    await toolNames(host);
    const [annsPage, bobsPage] = [await host.pageEvents("ann"), await host.pageEvents("bob")];
    await ask(host, "s__unlock");
    await eventually(() => expect(annsPage).toEqual([{ type: "list-changed", serverId: "s", list: "tools" }]));
    expect(await toolNames(host)).toContain("s__secret");
    expect(await toolNames(host, "bob")).toEqual(["s__count", "s__unlock"]);
    expect(bobsPage).toEqual([]);
  });

  test("open a new session when the partner has forgotten ours", async () => {
    const partner = await sessionPartner();
    const host = await startHost({ servers: { s: { url: partner.url } } });
    await ask(host, "s__count");
    // It opens an unused session, which is forgotten too.
    await host.oriel.servers.refresh("s");
    partner.sessions.clear();
    expect(await ask(host, "s__count")).toBe("1");
  });

  test("keep their session, and repeat nothing, when a gateway refuses one call", async () => {
    const partner = await sessionPartner();
    const host = await startHost({ servers: { s: { url: partner.url } } });
    await ask(host, "s__count");
    partner.refusals.push(400);
    expect(await ask(host, "s__count")).toContain("HTTP 400");
    expect(await ask(host, "s__count")).toBe("2");
  });

  test("fall back to the older generation when the probe crashes the partner", async () => {
    const partner = await sessionPartner();
    partner.refusals.push(500);
    expect(await ask(await startHost({ servers: { s: { url: partner.url } } }), "s__count")).toBe("1");
  });

  test("close a session that has been idle for half an hour", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const partner = await sessionPartner();
    const host = await startHost({ servers: { s: { url: partner.url } } });
    await ask(host, "s__count");
    vi.advanceTimersByTime(29 * 60_000);
    expect(await ask(host, "s__count")).toBe("2");
    vi.advanceTimersByTime(31 * 60_000);
    await eventually(() => expect(partner.sessions.size).toBe(0));
  });

  test("close an unused session too, and open another when it is needed", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "Date"] });
    onTestFinished(() => void vi.useRealTimers());
    const partner = await sessionPartner();
    const host = await startHost({ servers: { s: { url: partner.url } } });
    await reaches(host, "ready");
    vi.advanceTimersByTime(31 * 60_000);
    await eventually(() => expect(partner.sessions.size).toBe(0));
    expect(await ask(host, "s__count")).toBe("1");
  });

  test("in process are made once for each user, who is named to the server", async () => {
    const server = vi.fn(({ user }) => serverWith({ whoami: () => text(user.id) }));
    const host = await startHost({ servers: { s: { server } } });
    expect(await ask(host, "s__whoami", "auth0|1", "a")).toBe("auth0|1");
    expect(await ask(host, "s__whoami", "auth0|1", "b")).toBe("auth0|1");
    expect(await ask(host, "s__whoami", "bob")).toBe("bob");
    expect(server).toHaveBeenCalledTimes(2);
  });
});

describe("a user whose rights change", () => {
  test("is no longer served by what was made for the old ones", async () => {
    let user = { id: "ann", role: "admin", org: "a" };
    const made = (kind: string) => (context: any) => serverWith({ who: () => text(`${kind} ${context.user.org}`) });
    const factories: any = { admin: made("admin"), reader: made("reader") };
    const host = await startHost({ identify: () => user, servers: () => ({ s: { server: factories[user.role] } }) });
    expect(await ask(host, "s__who")).toBe("admin a");
    user = { ...user, role: "reader" };
    expect(await ask(host, "s__who")).toBe("reader a");
    user = { ...user, org: "b" };
    expect(await ask(host, "s__who")).toBe("reader b");
  });

  test("keeps their session while their token rotates", async () => {
    const partner = await sessionPartner();
    let minted = 0;
    const headers = ({ user }: any) => ({ authorization: `${user.id} ${++minted}` });
    const host = await startHost({ servers: { s: { url: partner.url, headers } } });
    expect([await ask(host, "s__count"), await ask(host, "s__count")]).toEqual(["1", "2"]);
    expect(partner.tokens.at(-1)).toBe(`ann ${minted}`);
    expect(await ask(host, "s__count", "bob")).toBe("1");
  });
});
