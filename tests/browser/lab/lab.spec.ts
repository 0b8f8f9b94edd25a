import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import { NodeStreamableHTTPServerTransport } from "@modelcontextprotocol/node";
import { createServer as createClockServer } from "@modelcontextprotocol/server-basic-react";
import { labPage } from "@oriel/cli/lab-page";
import { test as base, expect } from "@playwright/test";

const MAIN = 'import { main } from "@oriel/cli"; await main([process.execPath, "oriel", ...process.argv.slice(1)]);';

type Serve = (...args: string[]) => Promise<{ url: string; stop(): Promise<unknown> }>;

/** `serve` runs `oriel lab` as a process of its own, on the test's data folder. */
const test = base.extend<{ serve: Serve }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright requires the pattern
  serve: async ({}, use, info) => {
    const stops: Array<() => Promise<unknown>> = [];
    await use(async (...args) => {
      const flags = ["--model", "scripted", "--port", "0", "--state", info.outputPath("data"), ...args];
      const child = spawn(process.execPath, ["--input-type=module", "-e", MAIN, "lab", ...flags], {
        cwd: fileURLToPath(new URL("../../..", import.meta.url)),
        stdio: ["ignore", "pipe", "inherit"],
      });
      const exited = once(child, "exit");
      const stop = () => (child.kill("SIGINT") ? exited : Promise.resolve());
      stops.push(stop);
      for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) {
        const url = /The lab is at (\S+)/.exec(`${chunk}`)?.[1];
        if (url) return { url, stop };
      }
      throw new Error("The lab ended without printing its address.");
    });
    for (const stop of stops) await stop();
  },
});

test("a newcomer plays the suggestions, assigns a seat, and finds it all after a restart", async ({ page, serve }) => {
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  const lab = await serve();
  const person = labPage(page);
  const reply = person.messages("assistant").last();
  const seats = person.app("seats");
  const suggest = (name: string) => person.startTurn(() => person.chat.getByRole("button", { name }).click());

  await person.signIn(lab.url);
  await expect(page.getByText("Scripted model")).toBeVisible();
  await suggest("Select the most delayed flight");
  await expect(reply).toContainText("delayed 55 minutes to 10:20");
  await expect(page.getByRole("region", { name: "Selected flight" })).toContainText("LK531");

  await person.idle();
  await page.getByRole("button", { name: "New chat" }).click();
  await suggest("Open the budget planner");
  await expect(reply).toContainText("$100,000");
  await expect(person.app("budget").getByText("Allocated: $100,000")).toBeVisible();

  await person.idle();
  await page.getByRole("button", { name: "New chat" }).click();
  await suggest("Show the seat map for this flight");
  await expect(reply).toContainText("LK531 to Missoula has 15 of 56 seats free");
  const seat = (await seats
    .getByRole("button", { name: /, free$/ })
    .first()
    .getAttribute("aria-label"))!.split(",")[0];
  await seats.getByRole("button", { name: `${seat}, free`, exact: true }).click();
  await seats
    .getByRole("button", { name: /^Assign/ })
    .first()
    .click();
  await expect(seats.getByText(`Seated in ${seat}`)).toBeVisible();

  await page.getByRole("button", { name: "Switch to dark theme" }).click();
  await expect(seats.locator("html")).toHaveAttribute("data-theme", "dark");

  expect(await lab.stop()).toEqual([0, null]);
  await serve("--port", new URL(lab.url).port);
  await page.reload();
  await expect(seats.getByText(`Seated in ${seat}`)).toBeVisible();
  await person.send("Which seat did I select?");
  await expect(reply).toContainText(`You selected ${seat} on LK531`);
  await person.send("Write me a poem");
  await expect(reply).toContainText("ANTHROPIC_API_KEY");

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Switch account" }).click();
  await page.getByRole("button", { name: "Demo gate agent" }).click();
  await suggest("Show the seat map for this flight");
  await expect(reply).toContainText("14 of 56 seats free");
  await expect(person.messages("user")).toHaveCount(1);
  expect(errors).toEqual([]);
});

test("on a phone, the apps menu opens an attached server's app and asks for arguments", async ({ page, serve }) => {
  let letClockAnswer = () => {};
  const mayAnswer = new Promise<void>((resolve) => (letClockAnswer = resolve));
  const clock = createServer(async (req, res) => {
    await mayAnswer;
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await createClockServer().connect(transport);
    await transport.handleRequest(req, res);
  }).listen(0, "127.0.0.1");
  await once(clock, "listening");
  try {
    const lab = await serve("--server", `clock=http://127.0.0.1:${(clock.address() as AddressInfo).port}/mcp`);
    const person = labPage(page);
    await page.setViewportSize({ width: 375, height: 740 });
    await person.signIn(lab.url);

    await page.getByRole("button", { name: "Apps" }).click();
    // The open menu learns of a server that answers late.
    await expect(page.getByRole("menu").getByRole("group").filter({ hasText: "clock" })).toBeVisible();
    letClockAnswer();
    await page.getByRole("menuitem", { name: "Get Time" }).click();
    // An attached server is not trusted, and this tool has no annotations.
    await page.getByRole("button", { name: "Allow once" }).click();
    await expect(person.toolCards("clock__get-time")).toHaveAttribute("data-status", "done");
    await expect(person.app("clock").getByText(/\d{4}-\d\d-\d\dT/)).toBeVisible();

    await page.getByRole("button", { name: "Apps" }).click();
    await page.getByRole("menuitem", { name: "Show seat map" }).click();
    await page.getByRole("dialog").getByLabel("flight").fill("LK122");
    await page.getByRole("dialog").getByRole("button", { name: "Open" }).click();
    await expect(person.app("seats").getByRole("heading", { name: "LK122 to Victoria" })).toBeVisible();

    await page.getByRole("button", { name: "Departures" }).click();
    await page.getByRole("button", { name: "LK440" }).click();
    await page.getByRole("region", { name: "Selected flight" }).getByRole("button", { name: "Seat map" }).click();
    await expect(person.app("seats").getByRole("heading", { name: "LK440 to Boise" })).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  } finally {
    clock.close().closeAllConnections();
  }
});
