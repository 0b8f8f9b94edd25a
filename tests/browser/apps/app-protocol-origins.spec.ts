import type { RequestListener } from "node:http";
import type { Frame } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { serve } from "../support/loopback.ts";
import { probeAt, probeWith } from "../support/probe-tools.ts";

test("with sandboxOrigin each server has its own storage, and its app stays within its policy", async ({
  page,
  chat,
  open,
  keep,
}) => {
  let toProduct: RequestListener = () => {};
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const sandboxes = await keep(serve((req, res) => toProduct(req, res)));
  const { port } = new URL(sandboxes.url);
  const html = await probeWith(`
    runInProxy = (code) => parent.document.body.appendChild(parent.document.createElement("script")).append(code);
    runInProxy('const claim = { jsonrpc: "2.0", method: "ui/notifications/sandbox-gesture" };' +
      'addEventListener("message", () => parent.postMessage(claim, "*"), true)')`);
  const calls = [{ tool: "seats__show" }, { tool: "Seats__show", args: { say: "Unasked" } }];
  const { server, url, requests } = await open({
    script: [{ calls }, { text: "Here." }, { text: "Booked." }],
    servers: { seats: probeAt({ html }), Seats: probeAt({ html }) },
    sandboxOrigin: `http://{serverId}.apps.test.localhost:${port}`,
  });
  toProduct = (req, res) => void released.then(() => server.emit("request", req, res));
  // Playwright turns storage partitioning off, which leaves a frame from another site with no storage at all.
  const sameSite = url.replace("127.0.0.1", "test.localhost");
  await page.context().addCookies([{ name: "user", value: "ada", url: sameSite }]);
  await page.goto(sameSite);
  const appOf = async (serverId: string): Promise<Frame> => (await chat.appFrame(serverId)).childFrames()[0]!;
  await chat.ask("Go");
  // Typing in the page while a frame is still blank is no gesture in its app.
  await expect(chat.app("Seats").locator("iframe")).toBeAttached();
  await page.keyboard.type("x");
  release();
  await expect(chat.app("Seats")).toContainText(/wants to send this message.*Unasked/);

  expect(await (await appOf("seats")).evaluate("localStorage.seat = '14C', origin")).toBe(
    `http://seats.apps.test.localhost:${port}`,
  );
  await page.reload();
  const [app, other] = [await appOf("seats"), await appOf("Seats")];
  expect(await app.evaluate("[localStorage.seat, document.cookie]")).toEqual(["14C", ""]);
  expect(await other.evaluate("localStorage.length")).toBe(0);
  for (const code of ["top.document", "parent.parent.document", `parent.parent.location = "${url}"`]) {
    await expect(app.evaluate(code), code).rejects.toThrow("SecurityError");
  }
  await app.getByRole("button", { name: "Ask" }).click();
  await expect(chat.messages("assistant").last()).toHaveText("Booked.");

  const loads = () => requests.filter((line) => line.endsWith("/sandbox")).length;
  const before = loads();
  await app.evaluate(`runInProxy('setTimeout(() => location = location.href.replace("allow=", "allow=eval"), 50)')`);
  await expect(chat.app("seats")).toContainText("tried to leave its sandbox");
  expect(loads()).toBe(before);
});
