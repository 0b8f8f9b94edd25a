import { expect, test, vi } from "vitest";
import { BOTH, startGateway, YES } from "../support/gateway.ts";
import { boardServer } from "../support/partners.ts";
import { gate } from "../support/serve.ts";

test.each(BOTH)("a %s client's call that needs approval runs only after the person's yes", async (sdk) => {
  const calls: string[] = [];
  const { connect, audits } = await startGateway({
    board: { server: () => boardServer("board", calls), trust: false },
  });
  expect(await (await connect(sdk)).says("board__wipe")).toContain("needs the user's approval");

  const answers = [{ action: "decline" }, { action: "accept", content: { approve: false } }, YES];
  const shown: string[] = [];
  const { says } = await connect(sdk, { answer: ({ message }: any) => shown.push(message) && answers.shift() });
  expect([await says("board__wipe"), await says("board__wipe")]).toEqual(
    Array(2).fill(expect.stringMatching("declined")),
  );
  expect(calls).toEqual([]);
  expect(await says("board__wipe", { all: true })).toBe("wiped");
  expect(shown[2]).toMatch(/"wipe" of "board" in the workspace "Ops".*"all": true/s);
  expect(audits.at(-1)).toMatchObject({ caller: "client", userId: "bob", outcome: "done", approval: "once" });
  expect(await says("board__wipe", { long: "x".repeat(20_000) })).toContain("cannot be shown");
  expect(calls).toEqual(["wipe"]);
});

test("a yes counts once, and only for its user, workspace, tool and arguments", async () => {
  const calls: string[] = [];
  const { connect } = await startGateway({ board: { server: () => boardServer("board", calls), trust: false } });
  async function sender(options = {}) {
    const { client } = await connect("v2", { answer: () => YES, ...options });
    return (params = {}) =>
      client.callTool({ name: "board__wipe", arguments: { id: 1 }, ...params }, { allowInputRequired: true });
  }
  const [send, asAnn, elsewhere] = await Promise.all([sender(), sender({ user: "ann" }), sender({ path: "personal" })]);
  const yes = async () => ({ requestState: (await send()).requestState, inputResponses: { approval: YES } });
  const misuses = [
    await asAnn(await yes()),
    await elsewhere(await yes()),
    await send({ ...(await yes()), arguments: { id: 2 } }),
    await send({ ...(await yes()), name: "board__echo" }),
    await send({ inputResponses: { approval: YES } }),
  ];
  expect(misuses.map(({ resultType }) => resultType)).toEqual(Array(5).fill("input_required"));
  expect(calls).toEqual([]);
  const once = await yes();
  await Promise.all([send(once), send(once)]);
  expect(calls).toEqual(["wipe"]);
});

test("in the older generation, a yes comes too late for a call that was cancelled", async () => {
  const calls: string[] = [];
  const { connect } = await startGateway({ board: { server: () => boardServer("board", calls), trust: false } });
  const [asked, answered] = [gate(), gate()];
  const { client, says } = await connect("1.x", { answer: () => answered.opened.then(() => YES, void asked.open()) });
  const sent = vi.spyOn(client.transport, "send");
  const stop = new AbortController();
  const cancelled = client.callTool({ name: "board__wipe" }, undefined, { signal: stop.signal });
  await asked.opened;
  stop.abort();
  await expect(cancelled).rejects.toThrow();
  await sent.mock.results.at(-1)?.value;
  answered.open();
  await says("board__echo");
  expect(calls).toEqual(["echo"]);
});
