import { createServer as createClockServer } from "@modelcontextprotocol/server-basic-react";
import { expect } from "@playwright/test";
import { listen } from "../../../lab/bench/src/services/listen.ts";
import { publishedServer } from "../../../lab/bench/src/services/partners.ts";
import { test } from "./stock-fixtures.ts";

const TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/;

test("stock CopilotChat runs a partner's app on Oriel's runtime, before and after a reload", async ({
  page,
  serve,
  chatOnOriel,
}) => {
  const chat = await chatOnOriel("stock", { clock: await serve(listen(publishedServer(createClockServer))) });
  const shownTime = chat.app.locator("code");
  const reply = chat.reply("The tool said:");

  async function askTheAppForTheTime() {
    const before = await shownTime.innerText();
    const proxied = page.waitForRequest(
      (request) => request.postDataJSON()?.forwardedProps?.__proxiedMCPRequest?.method === "tools/call",
    );
    await chat.app.getByRole("button", { name: "Get Server Time" }).click();
    await proxied;
    await expect(shownTime).not.toHaveText(before);
    await expect(shownTime).toHaveText(TIME);
  }

  await chat.open("?thread=first");
  await chat.send("call get-time");
  await expect(shownTime).toHaveText(TIME);
  const modelsTime = await shownTime.innerText();
  await expect(reply).toContainText(modelsTime);
  await askTheAppForTheTime();

  await page.reload();
  await expect(shownTime).toHaveText(modelsTime);
  await expect(reply).toContainText(modelsTime);
  await askTheAppForTheTime();

  // This chat uploads its whole history. The model counts four earlier messages, so none was stored twice.
  await chat.send("thanks");
  await expect(chat.reply("Heard thanks")).toContainText("with 5 messages");
});
