import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { behindSignIn } from "../../../lab/src/partners/crew/crew-partner.ts";
import { serverWith, text } from "../../../packages/runtime/test/support/partners.ts";
import { expect, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";
import { startProduct } from "../support/product.ts";

test("a page on another site, with a token for its login, connects to a partner, and a forwarded link does not", async ({
  page,
  chat,
  open,
  keep,
}) => {
  const serveAs = (member: string) => toNodeHandler(createMcpHandler(() => serverWith({ whoami: () => text(member) })));
  const partner = await keep(serve(behindSignIn(serveAs)));
  const site = (await open({ script: [], props: { noChat: true } })).url.replace("127.0.0.1", "localhost");
  const runtime = await keep(
    startProduct(new Map(), {
      allowedOrigins: [site],
      identify: (request) => ({ id: request.headers.get("authorization")!.slice("Bearer ".length) }),
      servers: { crew: { url: `${partner.url}/mcp`, title: "Crew" } },
      script: ({ results }) => {
        const tool = ["sign_in_to_crew", "crew__whoami"][results.length];
        return tool ? { calls: [{ tool }] } : { text: `You are ${results[1]!.text}.` };
      },
    }),
  );
  const runtimeUrl = `${runtime.url}/api/oriel`;
  await page.goto(`${site}/?${new URLSearchParams({ props: JSON.stringify({ runtimeUrl, bearer: "ada" }) })}`);
  await chat.idle();
  await chat.send("Who am I?");

  const [consent] = await Promise.all([page.context().waitForEvent("page"), chat.button("Connect").click()]);
  await consent.getByRole("combobox").selectOption("Sam Okoro");
  expect(await consent.evaluate(() => window.opener)).toBeNull();
  await consent.getByRole("button", { name: "Allow" }).click();
  await expect(chat.messages("assistant").last()).toContainText("You are Sam Okoro.");
  await expect.poll(() => consent.isClosed()).toBe(true);

  // Another user's link, which this very page opens, as it might a link in a message.
  const headers = { authorization: "Bearer bob", origin: site };
  const { url } = await (await fetch(`${runtimeUrl}/servers/crew/sign-in`, { method: "POST", headers })).json();
  await page.context().clock.install();
  const [forwarded] = await Promise.all([page.waitForEvent("popup"), page.evaluate((to) => void window.open(to), url)]);
  await forwarded.waitForLoadState();
  await forwarded.clock.fastForward(3000);
  await expect(forwarded.getByRole("status")).toContainText("not opened by the chat");
  expect(await page.context().cookies(runtime.url)).toEqual([expect.objectContaining({ name: "user" })]);
});
