import { expect, test } from "vitest";
import { startHost } from "../../test/support/host.ts";
import { boardServer } from "../../test/support/partners.ts";
import { demoModel } from "./demo-model.ts";

test("says what it is, lists the tools, and calls the one that is named with the arguments given", async () => {
  const host = await startHost({ model: demoModel(), servers: { board: { server: () => boardServer() } } });
  const chat = host.client();
  await chat.say("Hello, board__echoes");
  expect(chat.reply).toMatch(/scripted model.*`board__show`.*`board__echo`/s);

  await chat.say('Call `board__echo` with {"tool": "board__wipe"}');
  await chat.say("board__echo.");
  expect(chat.results).toEqual(['board {"tool":"board__wipe"}', "board {}"]);
  expect(chat.reply).toMatch(/scripted model.*\n {4}board \{\}$/s);

  await chat.say("board__echo {oops");
  expect(chat.reply).toContain("JSON");
});
