import type { Sent } from "./wire.ts";
import { FORM } from "./world.ts";

/**
 * Who may make a request. Anybody may make a `public` one. Anybody signed in may make a `user` one, and any member of
 * Ops a `member` one, and each reaches only what is theirs. An `owner` one names something of Bob's. A `common` one
 * names something of Ops, for all its members, and an `admin` one is for Ann.
 */
export type Access = "public" | "user" | "member" | "common" | "admin" | "owner";

export interface Rule {
  access: Access;
  /** Why it needs no login. */
  reason?: string;
  /** Those with a higher number run later, because they use up or remove what others need. */
  order?: number;
  /** It succeeds for a stranger too, and does nothing, as when it withdraws what is not there. */
  isQuiet?: boolean;
}

interface Example {
  params?: Record<string, string>;
  query?: Record<string, string>;
  headers?: Record<string, string>;
  json?: unknown;
  form?: Record<string, string>;
  file?: string;
}

export interface Route extends Rule, Example {
  /** The method and path as the router has them. */
  route: string;
  /** For a route with a wildcard or any method, the one that is tried. */
  as?: string;
  /** What the rightful caller gets, where this product cannot give a success. */
  status?: number;
  isEndless?: boolean;
}

export function requestOf({ route, as = route, params, query, headers, json, form, file, isEndless }: Route): Sent {
  const [method, pattern] = as.replace(/^ALL/, "POST").split(" ");
  const path = pattern.replace(/:(\w+)\??/g, (_, name) => params?.[name] ?? `missing-${name}`);
  return {
    method,
    path: query ? `${path}?${new URLSearchParams(query)}` : path,
    headers: { ...(form && FORM), ...(file && { "content-type": "text/plain" }), ...headers },
    body: form ? `${new URLSearchParams(form)}` : (file ?? JSON.stringify(json)),
    isEndless,
  };
}

export const inOrder = <Row extends Rule>(rows: Row[]) => rows.toSorted((a, b) => (a.order ?? 0) - (b.order ?? 0));
