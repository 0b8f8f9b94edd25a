import { openBrowser, withPages } from "../browser/browser-hosts.ts";
import { buildPage } from "../browser/build-page.ts";
import { ChatPage } from "../browser/chat-page.ts";
import {
  APP_BUDGET_KB,
  bareReactKb,
  CHAT_BUDGET_KB,
  gzipKb,
  type LoadedScripts,
  loadScripts,
} from "../browser/script-size.ts";
import type { Contenders, Row, Scope } from "../row.ts";
import { onBothHosts, type Side } from "../services/hosts.ts";

async function compare(
  scope: Scope,
  pick: (loaded: LoadedScripts, reactKb: number) => number,
  orielPage: "oriel" | "oriel-provider" = "oriel",
): Promise<Contenders> {
  const browser = await openBrowser(scope);
  const reactKb = await bareReactKb(await browser.newPage(), scope.directory);
  const page = (side: Side) => buildPage(side === "oriel" ? orielPage : side, scope.directory);
  const sides = await onBothHosts(scope, { ...withPages(scope, 0), page }, (host) => async () => {
    return pick(await loadScripts(new ChatPage(await browser.newPage(), host)), reactKb);
  });
  const floor = async () => (await bareReactKb(await browser.newPage(), scope.directory, "hooks-alone")) - reactKb;
  return orielPage === "oriel" ? sides : { ...sides, floor };
}

const addedKb = ({ forReply }: LoadedScripts, reactKb: number) => gzipKb(forReply) - reactKb;

export const chatScript: Row = {
  id: "script-chat",
  title: "Gzip script added to a React page, up to the first reply",
  unit: "kB",
  goal: { atMost: CHAT_BUDGET_KB },
  samples: 1,
  warmUps: 0,
  setUp: (scope) => compare(scope, addedKb),
};

export const providerScript: Row = {
  ...chatScript,
  id: "script-provider",
  title: "The same inside `OrielProvider`, with CopilotKit's hooks",
  setUp: (scope) => compare(scope, addedKb, "oriel-provider"),
};

export const appScript: Row = {
  id: "script-first-app",
  title: "Further gzip script for the first app",
  unit: "kB",
  goal: { atMost: APP_BUDGET_KB },
  samples: 1,
  warmUps: 0,
  setUp: (scope) => compare(scope, ({ forApp }) => gzipKb(forApp)),
};
