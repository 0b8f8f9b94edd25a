import { McpServer } from "@modelcontextprotocol/server";
import { expectAccessible } from "../support/axe.ts";
import { expect, showProbe, test } from "../support/fixtures.ts";
import { text } from "../support/probe-server.ts";
import { notesApp } from "./notes-app.ts";

const APP_TYPE = "text/html;profile=mcp-app";

/** A server whose tool `show` answers with `result`, and whose app is whatever `read` gives. */
function serverWith(
  read: () => { mimeType: string; text: string },
  result: () => any = () => text("12 seats are free"),
) {
  const server = () => {
    const server = new McpServer({ name: "probe", version: "1.0.0" });
    server.registerTool("show", { _meta: { ui: { resourceUri: "ui://probe/app" } } }, result);
    server.registerResource("app", "ui://probe/app", {}, ({ href }) => ({ contents: [{ uri: href, ...read() }] }));
    return server;
  };
  return { probe: { title: "Probe", server } };
}

test("a failed app's card names the stage and cause, shows the text result, and retries", async ({
  page,
  chat,
  open,
}) => {
  let read = (): { mimeType: string; text: string } => {
    throw new Error("The bundle is missing");
  };
  await page.clock.install();
  await open({ script: showProbe(), servers: serverWith(() => read()) });
  const card = chat.app();
  const expectFailure = async (stage: string, words: RegExp) => {
    await expect
      .poll(
        async () => {
          await page.clock.fastForward(1000);
          return card.getAttribute("data-stage");
        },
        { intervals: [30] },
      )
      .toBe(stage);
    await expect(card).toContainText(words);
    await expect(card).toContainText("12 seats are free");
  };
  await chat.ask("Go");
  await expectFailure("resource", /Resource.*The bundle is missing/);
  await expectAccessible(page);

  read = () => ({ mimeType: "text/plain", text: "Hello" });
  await chat.button("Retry").click();
  await expectFailure("type", /Content type.*text\/plain/);

  read = () => ({ mimeType: APP_TYPE, text: notesApp() });
  await page.route("**/sandbox?*", (route) => route.fulfill({ status: 404, body: "Not here" }), { times: 1 });
  await chat.button("Retry").click();
  await expectFailure("sandbox", /Sandbox.*did not load/);

  await chat.button("Retry").click();
  const app = await chat.appFrame();
  await expect(card).not.toHaveAttribute("data-stage");
  await expect(page.locator("iframe")).toHaveCount(1);
  expect(await page.evaluate("product.errors.map(({ stage }) => stage)")).toEqual(["resource", "type", "sandbox"]);

  await app.evaluate("post({ method: 'ui/notifications/request-teardown' })");
  await expect(card).toHaveAttribute("data-status", "closed");
  await chat.button("Reopen").click();
  await chat.appFrame();
});

test("when its first call is stopped, the app goes and the tool card stays", async ({ page, chat, open }) => {
  const servers = serverWith(
    () => ({ mimeType: APP_TYPE, text: notesApp() }),
    () => new Promise(() => {}),
  );
  await open({ script: showProbe(), servers });
  await chat.send("Go");
  await chat.appFrame();
  await chat.button("Stop").click();
  await expect(chat.tool("probe__show")).toHaveAttribute("data-status", "stopped");
  await expect(chat.app()).toBeHidden();
  await expect(page.locator("iframe")).toHaveCount(0);
});
