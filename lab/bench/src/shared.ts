import type { Scope } from "./row.ts";

const cleanUps: Array<() => unknown> = [];

/** A slow set-up that several rows use. It runs for the first of them, and what it starts lasts until the run ends. */
export function shared<Value>(setUp: (scope: Scope) => Promise<Value>): (scope: Scope) => Promise<Value> {
  let value: Promise<Value> | undefined;
  return ({ directory }) => (value ??= setUp({ directory, defer: (cleanUp) => cleanUps.unshift(cleanUp) }));
}

export async function closeShared(): Promise<void> {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
}
