import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { startHost } from "../support/host.ts";
import { boardServer } from "../support/partners.ts";

test("odd characters, and a call's id of any length, are stored and found again", async () => {
  const id = `\0\ud800${randomBytes(6000).toString("base64url")}`;
  const content = "odd\0one \ud83d out";
  const script = [{ calls: [{ tool: "board__show", id }] }, { text: content }];
  const host = await startHost({ servers: { board: { server: () => boardServer() } }, script });
  await host.client().say(content);
  const chat = await host.reopen();
  expect([chat.messages[0].content, chat.reply]).toEqual([content, content]);
  expect(await host.json(`/views/${chat.activities("mcp-apps")[0].id}`)).toMatchObject({ toolCallId: id, result: {} });
  expect((await host.json("/threads?search=out")).threads).toHaveLength(1);
});
