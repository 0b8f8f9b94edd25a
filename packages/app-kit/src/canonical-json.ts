import { isRecord } from "./untrusted/json-schema.ts";

const sortKeys = (_: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The same text for equal values, in whatever order their keys came. Stored ids depend on it. */
export const canonicalJson = (value: unknown) => JSON.stringify(value, sortKeys);
