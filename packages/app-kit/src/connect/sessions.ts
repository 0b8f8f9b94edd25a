import type { Context } from "hono";
import { setCookie } from "hono/cookie";
import { parse } from "hono/utils/cookie";
import type { Database } from "../database/open-database.ts";
import { OrielError } from "../errors.ts";
import type { Tables } from "../sign-in/tables.ts";
import { type Holder, tokensOf } from "./tokens.ts";

const KEY_HEADER = "oriel-key";
const KEY_MS = 7 * 86_400_000;
const PASS_MS = 30_000;
const COOKIE_MS = 3_600_000;

/** Two servers on one host must not overwrite each other's cookie. */
const cookieName = ({ headers }: Request) => `oriel_consent_${/:(\d+)$/.exec(headers.get("host") ?? "")?.[1] ?? ""}`;

/**
 * Browsers send a cookie to every port of a host, so a session is a key in localStorage, which belongs to one port.
 * Scripts send the key as a header. A navigation cannot, and brings a pass that works once. Nor can the consent form,
 * which brings a cookie: that counts nowhere else, and is useless there without the ticket in the consent page.
 */
export function createSessions(database: Database<Tables>, basePath: string) {
  const keys = tokensOf(database, { basePath, kind: "Key", lifeMs: KEY_MS });
  const passes = tokensOf(database, { basePath, kind: "Pass", lifeMs: PASS_MS });
  const cookies = tokensOf(database, { basePath, kind: "Cookie", lifeMs: COOKIE_MS });
  // Whole paths, since any path below /mcp is an MCP address.
  const base = basePath.replace(/\/+$/, "");
  const pages = [`${base}/connect`, `${base}/oauth/authorize`];
  const consent = `${base}/oauth/consent`;

  const holderOfKey = ({ headers }: Request) => keys.find(headers.get(KEY_HEADER));

  return {
    start: (holder: Holder) => keys.issue(holder),

    async holderOf(request: Request): Promise<Holder | undefined> {
      const holder = await holderOfKey(request);
      if (holder) return holder;
      const { pathname, searchParams } = new URL(request.url);
      if (pages.includes(pathname)) return passes.spend(searchParams.get("pass"));
      if (pathname === consent) return cookies.find(parse(request.headers.get("cookie") ?? "")[cookieName(request)]);
      return undefined;
    },

    /** The address at which the key's holder can open `path`. */
    async admit(context: Context, path: string): Promise<string> {
      const holder = await holderOfKey(context.req.raw);
      if (!holder) throw new OrielError("signed_out", "You are not signed in.", { status: 401 });
      const url = new URL(path, context.req.url);
      if (!pages.includes(url.pathname)) return path;
      const secure = context.req.header("origin")?.startsWith("https:");
      const attributes = { httpOnly: true, sameSite: "Lax", path: consent, maxAge: COOKIE_MS / 1000, secure } as const;
      setCookie(context, cookieName(context.req.raw), await cookies.issue(holder), attributes);
      url.searchParams.set("pass", await passes.issue(holder));
      return url.pathname + url.search;
    },
  };
}
