import { canonicalJson } from "../../canonical-json.ts";
import { isRecord, listOf, type Schema } from "../../untrusted/json-schema.ts";
import { quoted } from "../../untrusted/text.ts";
import { schemaFlaw } from "./input-schema.ts";

const MAX_ACTION = 200;

/** One action that a node offers. Offers with the same `key` share a tool. */
export interface Offer {
  key: string;
  action: string;
  schema: Schema;
  dangerous: boolean;
  /** The provider's label and description. */
  words: string;
}

/** A node's usable affordances, one for each action. */
export function offersOf(affordances: unknown, onFlaw: (message: string) => void): Offer[] {
  const entries = listOf(affordances).map((entry) => (isRecord(entry) ? entry : {}));
  // An invocation names only the action, so the provider could run any entry with that name.
  const risky = new Set(entries.filter((entry) => entry.dangerous).map((entry) => entry.action));
  const offers = new Map<string, Offer>();
  for (const { action, params, label, description } of entries) {
    if (typeof action !== "string" || action === "" || action.length > MAX_ACTION) {
      onFlaw(`An action is left out: it needs a name of 1 to ${MAX_ACTION} characters.`);
      continue;
    }
    if (offers.has(action)) continue;
    const given = params ?? {};
    const flaw = schemaFlaw(given);
    if (flaw) {
      onFlaw(`The action ${quoted(action, 80)} is left out: ${flaw}.`);
      continue;
    }
    const schema = given as Schema;
    const dangerous = risky.has(action);
    const key = canonicalJson([action, dangerous, schema]);
    const words = [label, description].filter((text) => text && typeof text === "string").join(": ");
    offers.set(action, { key, action, schema, dangerous, words });
  }
  return [...offers.values()];
}
