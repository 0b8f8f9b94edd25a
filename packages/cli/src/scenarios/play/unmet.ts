import { stripVTControlCharacters } from "node:util";
import { OrielError } from "@oriel/app-kit";
import { expect } from "@playwright/test";

/** How a step says what it expected, and what it saw. */

const SHOWN_PROBLEMS = 12;
const SHOWN_CHARACTERS = 600;
const LISTED = 30;

/** For a look at what is there after a failure, however short the steps' own limit is. */
export const LOOK = { timeout: 15_000 };

export const list = (items: readonly unknown[], most = LISTED) =>
  items.slice(0, most).map(String).join(", ") + (items.length > most ? ", …" : "") || "none";

/** On one line. A long text is cut to its end, where the newest part is, or to the part around `near`. */
export function quote(text: string, near?: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  const at = near && line.includes(near) ? line.indexOf(near) - SHOWN_CHARACTERS / 2 : line.length - SHOWN_CHARACTERS;
  const start = Math.max(0, at);
  const end = start + SHOWN_CHARACTERS;
  return line ? `"${start ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}"` : "no text";
}

/** Playwright's message without its log, which is in the trace. */
export const briefly = ({ message }: Error) => stripVTControlCharacters(message).split("Call log:")[0]?.trim() ?? "";

export const unmet = (expected: string, seen: string, cause?: unknown) =>
  new Error(`Expected  ${expected}\nSeen      ${seen.replaceAll("\n", "\n          ")}`, { cause });

/** Blames a line of the file for whatever goes wrong in some work. */
export async function atLine<Result>(file: string, line: number, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    throw new OrielError("scenario_failed", `${file}:${line}\n${briefly(cause as Error)}`, { cause });
  }
}

/** Waits for an assertion or an action. If that fails, it looks at what is there instead. */
export async function must(
  attempt: Promise<unknown>,
  expected: string,
  see: (failure: Error) => string | Promise<string>,
): Promise<void> {
  try {
    await attempt;
  } catch (failure) {
    throw unmet(expected, await see(failure as Error), failure);
  }
}

/** Looks again until there is no problem. When the time is up, it fails with those that are left. */
export async function untilNone(heading: string, look: () => Promise<string[]>, timeout: number): Promise<void> {
  let problems = await look();
  if (problems.length === 0) return;
  async function count() {
    problems = await look();
    return problems.length;
  }
  await expect
    .poll(count, { timeout })
    .toBe(0)
    .catch((cause) => {
      const more = problems.length > SHOWN_PROBLEMS ? [`and ${problems.length - SHOWN_PROBLEMS} more`] : [];
      throw new Error([`${heading}:`, ...problems.slice(0, SHOWN_PROBLEMS), ...more].join("\n  "), { cause });
    });
}
