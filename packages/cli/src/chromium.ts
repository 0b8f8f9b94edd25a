import { existsSync } from "node:fs";
import { OrielError } from "@oriel/app-kit";
import { type Browser, chromium, type LaunchOptions } from "@playwright/test";
import which from "which";

const COMMANDS = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome"];

/** The browser that `ORIEL_CHROMIUM` names, else one on PATH. Without either, Playwright uses its own. */
function findChromium(): string | undefined {
  return (
    process.env.ORIEL_CHROMIUM || COMMANDS.map((name) => which.sync(name, { nothrow: true })).find(Boolean) || undefined
  );
}

/** How the tests, the scenarios and the screenshots start Chromium. The flags stop its own calls to the network. */
export function chromiumOptions(): LaunchOptions {
  return {
    executablePath: findChromium(),
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-gpu",
      "--disable-quic",
      "--disable-sync",
      "--no-first-run",
    ],
  };
}

/** Why there is no browser to start, with the remedy, or nothing when there is one. */
export function chromiumProblem(): string | undefined {
  if (existsSync(findChromium() ?? chromium.executablePath())) return undefined;
  return process.env.ORIEL_CHROMIUM
    ? `ORIEL_CHROMIUM is ${process.env.ORIEL_CHROMIUM}, and there is no such file. Set it to the browser's full path.`
    : 'Chromium was not found. Put it on PATH (on Debian: "apt install chromium"), set ORIEL_CHROMIUM to its path, or run "npx playwright install chromium".';
}

/** Fails with one line, where Playwright would give a page. */
export async function launchChromium(options: LaunchOptions): Promise<Browser> {
  const problem = chromiumProblem();
  if (problem) throw new OrielError("no_browser", problem);
  return chromium.launch({ ...chromiumOptions(), ...options }).catch((cause: Error) => {
    const said = /\[err\] (.+)/.exec(cause.message)?.[1] ?? cause.message.split("\n")[0];
    const advice = options.headless ? "Set ORIEL_CHROMIUM to one that does." : "--headed needs a display.";
    throw new OrielError("no_browser", `Chromium does not start (${said}). ${advice}`, { cause });
  });
}
