import { expect } from "@playwright/test";
import {
  APP_BUDGET_KB,
  bareReactKb,
  CHAT_BUDGET_KB,
  gzipKb,
  loadScripts,
  PROVIDER_BUDGET_KB,
  scriptsForReply,
} from "../../../lab/bench/src/browser/script-size.ts";
import { start as startPartners } from "../../../lab/bench/src/services/partners.ts";
import { test } from "./stock-fixtures.ts";

/** A method name survives minifying, and only the bridge handles this one. */
const holdsBridge = (scripts: Buffer[]) => scripts.some((script) => script.includes("ui/initialize"));

test(`the chat adds at most ${CHAT_BUDGET_KB} kB of script (${PROVIDER_BUDGET_KB} in a provider), and ${APP_BUDGET_KB} kB with the bridge for the first app`, async ({
  page,
  serve,
  chatOnOriel,
}, { project }) => {
  const reactKb = await bareReactKb(page, project.outputDir);
  const partners = await serve(startPartners({ delayMs: 0 }));
  const { forReply, forApp } = await loadScripts(await chatOnOriel("oriel", { budget: `${partners}/budget` }));

  const addedKb = gzipKb(forReply) - reactKb;
  expect(addedKb).toBeGreaterThan(0);
  expect(addedKb).toBeLessThanOrEqual(CHAT_BUDGET_KB);
  expect(gzipKb(forApp)).toBeLessThanOrEqual(APP_BUDGET_KB);
  expect(holdsBridge(forReply), "the bridge is loaded before any app").toBe(false);
  expect(holdsBridge(forApp), "the bridge is loaded with the first app").toBe(true);

  const provided = await chatOnOriel("oriel", { budget: `${partners}/budget` }, "oriel-provider");
  expect(gzipKb(await scriptsForReply(provided)) - reactKb).toBeLessThanOrEqual(PROVIDER_BUDGET_KB);
});
