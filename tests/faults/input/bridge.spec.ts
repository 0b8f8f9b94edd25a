import { expect, type Frame, type Page } from "@playwright/test";
import fc from "fast-check";
import { test } from "../../browser/shell/product.ts";
import { showProbe } from "../../browser/support/fixtures.ts";
import { ENDINGS, NOTIFICATIONS, REQUESTS } from "../access/bridge-messages.ts";
import { IS_SHORT, SEED } from "../support/settings.ts";
import { mutantsOf, pathsIn, SLIP } from "./mutations.ts";

const TRIES_FOR_EACH_ROW = IS_SHORT ? 2 : 20;
const MESSAGES = { ...REQUESTS, ...NOTIFICATIONS, ...ENDINGS };
/** What a frame can post and JSON cannot say, and what is past a limit. `post` makes each. */
const UNWRITTEN = ["cycle", "sparse", "doubling", "deep", "huge", "bigint", "map", "bytes"];
const EXCESSIVE = UNWRITTEN.slice(0, 5);

interface Case {
  method: string;
  change: string;
  /** The message's params as JSON, which keeps a `__proto__`. */
  json?: string;
  put?: { kind: string; path: Array<string | number> };
}

/** Runs in the app's frame. A request that waits for the person is cancelled once a later one has been answered. */
async function post(cases: Case[]) {
  const made: Record<string, () => unknown> = {
    cycle: () => ((list: unknown[]) => list.push(list) && list)([]),
    sparse: () => new Array(2 ** 32 - 1),
    doubling: () => Array.from({ length: 60 }).reduce((inner) => [inner, inner], 1),
    deep: () => Array.from({ length: 500 }).reduce((inner) => [inner], 1),
    huge: () => Array(200_000).fill(0),
    bigint: () => 1n,
    map: () => new Map([[1, 2]]),
    bytes: () => new Uint8Array(8),
  };
  const waiting = new Map<string, (answer: unknown) => void>();
  addEventListener("message", ({ data }) => data.method || waiting.get(data.id)?.(data));
  const tell = (message: object) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  function ask(method: string, params?: unknown) {
    const id = `case ${Math.random()}`;
    tell({ id, method, params });
    return { id, answered: new Promise<any>((resolve) => waiting.set(id, resolve)) };
  }
  const MAY_ASK_PERSON = /^ui\/message|download-file|request-file|sampling/;
  const outcomes = [];
  for (const { method, json, put } of cases) {
    const holder = { params: json && JSON.parse(json) };
    const path = ["params", ...(put?.path ?? [])];
    if (put) path.slice(0, -1).reduce((at: any, key) => at[key], holder)[path.at(-1)!] = made[put.kind]();
    if (method.includes("notifications/")) {
      tell({ method, ...holder });
      await ask("ping").answered;
      outcomes.push("told");
      continue;
    }
    const { id, answered } = ask(method, holder.params);
    const limit = MAY_ASK_PERSON.test(method)
      ? ask("ping").answered.then(() => ask("ping").answered.then(() => "waits for the person"))
      : new Promise((resolve) => setTimeout(resolve, 30_000, "no answer"));
    const answer = await Promise.race([answered, limit]);
    if (typeof answer === "string") tell({ method: "notifications/cancelled", params: { requestId: id } });
    outcomes.push(
      typeof answer === "string"
        ? answer
        : answer.error
          ? `refused: ${answer.error.message}`.slice(0, 300)
          : "accepted",
    );
  }
  return outcomes;
}

function casesOf(messages: Record<string, object>, seed: number): Case[] {
  return Object.entries(messages).flatMap(([method, example], index) => {
    const options = { seed: seed + index, numRuns: TRIES_FOR_EACH_ROW, unbiased: true };
    const json = JSON.stringify(example);
    const puts = fc.record({ kind: fc.constantFrom(...UNWRITTEN), path: fc.constantFrom(...pathsIn(example)) });
    return [
      ...fc
        .sample(mutantsOf(example), options)
        .map(({ value, change }) => ({ method, change, json: JSON.stringify(value) })),
      ...fc.sample(puts, options).map((put) => ({ method, change: `${put.path.join(".")} = ${put.kind}`, json, put })),
      { method, change: "nothing", json },
    ];
  });
}

/** Notes the page's failures, and each method for which it keeps a handler. Nothing may leave loopback. */
async function watch(page: Page) {
  const errors: string[] = [];
  page.on("pageerror", ({ stack }) => errors.push(`${stack}`));
  page.on("filechooser", () => {});
  await page.context().route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  await page.addInitScript(() => {
    const { set } = Map.prototype;
    const handled = new Set();
    Map.prototype.set = function (key, value) {
      if (typeof value === "function" && typeof key === "string" && /^(ping|[a-z.]+\/[\w/-]+)$/.test(key))
        handled.add(key);
      return set.call(this, key, value);
    };
    Object.assign(window, { handled });
  });
  return errors;
}

async function sendAll(page: Page, app: Frame, messages: Record<string, object>, seed: number) {
  const handled = await page.evaluate<string[]>("[...handled]");
  const proxy = await app.parentFrame()!.content();
  const ofProxy = Array.from(
    proxy.matchAll(/(?:tell\(|SANDBOX \+ )"([\w-]+)"/g),
    ([, name]) => `ui/notifications/sandbox-${name}`,
  );
  expect([...handled, ...ofProxy]).toEqual(expect.arrayContaining(["tools/call", "ui/notifications/sandbox-report"]));
  expect(
    [...handled, ...ofProxy].filter((method) => !(method in MESSAGES)),
    "Each needs a row in bridge-messages.ts.",
  ).toEqual([]);

  const cases = casesOf(messages, seed);
  const outcomes = await app.evaluate(post, cases);
  const faults = cases.flatMap(({ method, change, put }, index) => {
    const outcome = outcomes[index];
    const isUnrefused = put && EXCESSIVE.includes(put.kind) && !/^told|^refused.*(deeper|more than)/.test(outcome);
    const isStale =
      change === "nothing" &&
      handled.includes(method) &&
      /not found|Invalid/.test(outcome) &&
      !/prompts|resources|tools\/call/.test(method);
    return outcome === "no answer" || SLIP.test(outcome) || isUnrefused || isStale
      ? `${method}, ${change}: ${outcome}`
      : [];
  });
  expect.soft(faults).toEqual([]);
  return handled;
}

/** With no wait for answers, since the frame may be gone before they come. */
async function endWith(app: Frame, seed: number) {
  const { "ui/initialize": _, ...rest } = ENDINGS;
  const messages = casesOf(rest, seed).filter(({ put }) => !put);
  await app.evaluate((all) => {
    for (const { method, json } of all)
      parent.postMessage({ jsonrpc: "2.0", method, params: json && JSON.parse(json) }, "*");
  }, messages);
}

const LASTING = { ...REQUESTS, ...NOTIFICATIONS, "ui/initialize": ENDINGS["ui/initialize"] };
test.setTimeout(600_000);

test("the chat goes on working, whatever an app in it sends", async ({ page, open, chat }) => {
  const errors = await watch(page);
  const [call, shown] = showProbe();
  await open({
    probe: {},
    script: ({ userText, results }: any) =>
      userText !== "Show" ? { text: `You said: ${userText}` } : results.length > 0 ? shown : call,
  });
  await chat.ask("Show");
  const app = await chat.appFrame();
  await sendAll(page, app, LASTING, SEED);
  await endWith(app, SEED);
  for (const words of ["Still there?", "And after a reload?"]) {
    await chat.idle();
    await chat.ask(words);
    await expect(chat.messages("assistant").last()).toContainText(`You said: ${words}`);
    await page.reload();
  }
  expect(errors).toEqual([]);
});

test("the shell goes on working, whatever a placed app sends", async ({ page, shell, chat }) => {
  const errors = await watch(page);
  await page.goto(`${shell.url}/shell`);
  async function visit(name: string, serverId: string): Promise<Frame> {
    await page.getByRole("navigation", { name: "Workspace" }).getByRole("link", { name }).first().click();
    const card = page.locator(`[data-active] [data-oriel-app=${serverId}]`);
    await expect(card).toHaveAttribute("data-status", "ready");
    return (await (await card.locator("iframe").elementHandle())!.contentFrame())!.childFrames()[0];
  }
  // The Files app has every method of the shell.
  const app = await visit("Files", "files");
  const handled = await sendAll(page, app, LASTING, SEED + 1000);
  expect(handled).toContain("ai.nimblebrain/upload-files");
  await visit("Billing", "billing");
  await chat.ask("Still there?");
  await expect(chat.messages("user").last()).toContainText("Still there?");
  await expect(chat.messages("assistant").last()).toContainText("Noted.");
  await endWith(await visit("Billing", "billing"), SEED);
  await expect(page).toHaveURL(/settings/);
  expect(errors).toEqual([]);
});
