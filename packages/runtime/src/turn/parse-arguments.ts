import { isRecord } from "@oriel/app-kit/internal/untrusted";

/** A call's arguments, or nothing when they are not one JSON object. */
export function parseArguments(json: string): Record<string, unknown> | undefined {
  try {
    const args = JSON.parse(json.trim() || "{}");
    return isRecord(args) ? args : undefined;
  } catch {
    return undefined;
  }
}
