import fc from "fast-check";
import { type Route, requestOf } from "../access/row.ts";
import type { Sent } from "../access/wire.ts";
import { brokenBytes, type Mutant, mutantsOf, oddText } from "./mutations.ts";

/** Past the largest body that any route takes. */
const TOO_MANY_BYTES = 26 * 2 ** 20;
const OVERSIZED = Buffer.alloc(TOO_MANY_BYTES, " ");

const HEADERS = [
  ...["content-type", "content-encoding", "accept", "origin", "cookie", "authorization", "host", "if-none-match"],
  ...["x-forwarded-host", "x-forwarded-proto", "forwarded", "sec-fetch-site", "last-event-id", "traceparent"],
  ...["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-session-id", "oriel-ticket", "oriel-key"],
];
const headerValue = fc.constantFrom(
  ...["", "null", "*", "%", "=;=%zz", "[", "a:99999", "a b", '"', "\xff\xfe", "__proto__", "x".repeat(8000)],
  ...["Bearer", "Bearer a.b.c", "Basic !", "Basic JTol", "gzip", "text/plain; charset=utf-16", "2026-07-28", "host=["],
);

/** As it stands in an address. */
const escaped = fc.oneof(
  oddText.map((text) => encodeURIComponent(text.toWellFormed())),
  fc.constantFrom(
    "%",
    "%zz",
    "%ff",
    "%ed%a0%80",
    "%c0%80",
    "%2500",
    "a%2fb",
    "a/b",
    "\\",
    "#",
    "\xff",
    "x".repeat(3000),
  ),
);

function withField(fields: Record<string, string>, keepsOld = fc.boolean()) {
  return fc
    .tuple(fc.constantFrom(...Object.keys(fields), "__proto__", "threadId"), escaped, keepsOld)
    .map(([key, text, keeps]) => {
      const others = Object.entries(fields).filter(([name]) => keeps || name !== key);
      return { value: `${key}=${text}&${new URLSearchParams(others)}`, change: `${key}=${text.slice(0, 40)}` };
    });
}

/** The row's request, with one thing wrong in its path, query, headers or body. */
export function badRequests(row: Route): fc.Arbitrary<Mutant<Sent>> {
  const valid = requestOf(row);
  const kinds: Array<fc.WeightedArbitrary<Mutant<Sent>>> = [];
  const add = <Part>(weight: number, parts: fc.Arbitrary<Mutant<Part>>, put: (part: Part) => Partial<Sent>) =>
    kinds.push({
      weight,
      arbitrary: parts.map(({ value, change }) => ({ value: { ...valid, ...put(value) }, change })),
    });
  const pairs = (names: string[], values: fc.Arbitrary<string>) =>
    fc
      .tuple(fc.constantFrom(...names), values)
      .map(([name, text]) => ({ value: { [name]: text }, change: `${name}: ${text.slice(0, 40)}` }));

  add(1, pairs(HEADERS, headerValue), (header) => ({ headers: { ...valid.headers, ...header } }));
  add(row.query ? 4 : 1, withField(row.query ?? {}), (query) => ({ path: `${valid.path.split("?")[0]}?${query}` }));
  const names = Array.from(row.route.matchAll(/:(\w+)/g), ([, name]) => name);
  if (names.length > 0)
    add(2, pairs(names, escaped), (param) => requestOf({ ...row, params: { ...row.params, ...param } }));
  if (valid.body !== undefined) add(1, brokenBytes(String(valid.body)), (body) => ({ body }));
  if (row.form) add(4, withField(row.form), (body) => ({ body }));
  if (row.json !== undefined) add(8, mutantsOf(row.json), (json) => ({ body: JSON.stringify(json) ?? "" }));
  return fc.oneof(...kinds);
}

/** Bodies past each limit. Every one must be refused. */
export function excessiveRequests(row: Route): Array<Mutant<Sent>> {
  const valid = requestOf(row);
  if (valid.body === undefined) return [];
  const declared = { ...valid.headers, "content-length": String(TOO_MANY_BYTES) };
  const chunked = { ...valid.headers, "transfer-encoding": "chunked" };
  const changes: Record<string, Partial<Sent>> = {
    "declared too large": { headers: declared, withholdsBody: true },
    "too large, in chunks": { headers: chunked, body: OVERSIZED },
    ...(row.json !== undefined && {
      "a million levels": { body: `{"a":${"[".repeat(1e6)}${"]".repeat(1e6)}}` },
      "a million objects": { body: `{"a":[${"{},".repeat(1e6)}{}]}` },
    }),
  };
  return Object.entries(changes).map(([change, sent]) => ({ value: { ...valid, ...sent }, change }));
}
