import { randomBytes } from "node:crypto";
import { html } from "hono/html";
import { z } from "zod";
import { IN_MEMORY, isPostgres } from "../database/location.ts";
import { openDatabase } from "../database/open-database.ts";
import { OrielError } from "../errors.ts";
import { createApi } from "../http/create-api.ts";
import { type ExpressMiddleware, toExpress } from "../http/express.ts";
import { originGuard } from "../http/origin-guard.ts";
import { readJson } from "../http/read-json.ts";
import { consoleLogger } from "../logger.ts";
import { digestOf, migrations, type Tables } from "../sign-in/tables.ts";
import type { User } from "../user.ts";
import { asset, page } from "./pages.ts";
import { createSessions } from "./sessions.ts";
import { type Holder, tokensOf } from "./tokens.ts";

export interface SecretLogin<Person extends User> {
  /** One for each user, to print in the terminal. They, and the sessions that they start, last as long as this process. */
  secrets: ReadonlyArray<{ user: Person; secret: string }>;
  /** For `signIn.loginUrl`. A secret in its fragment signs in at once. */
  loginUrl: string;
  identify(request: Request): Promise<Person | null>;
  fetch(request: Request): Promise<Response>;
  express(): ExpressMiddleware;
  close(): Promise<void>;
}

const PATH = "/sign-in";
const HANDLE_LENGTH = 16;
const MAX_FAILURES = 10;
const WINDOW_MS = 60_000;
/** A secret ends with its process, long before this. */
const SECRET_MS = 3650 * 86_400_000;

/** Where to go after signing in: a path on this site, whatever was asked for. */
function pathOf(wanted: string | undefined, base: string): string {
  if (!wanted || !URL.canParse(wanted, base)) return "/";
  const { pathname, search } = new URL(wanted, base);
  return `/${pathname.replace(/^[/\\]+/, "")}${search}`;
}

/**
 * A login for a server with no product behind it: whoever can read its terminal may sign in.
 *
 * Behind a tunnel every caller has the same address, so failures are counted by the secret's first 64 bits, its
 * handle. A stranger does not know the handle, and uses up only the allowance that strangers share.
 */
export async function createSecretLogin<Person extends User>(options: {
  title: string;
  users: readonly Person[];
  /** That of the app or canvas server whose connect and consent pages this login opens. */
  basePath: string;
  /** The path that opens after a sign-in that nothing sent here. The default is `/`. */
  home?(): string;
  /** With a `postgres://` address, each process takes the others' secrets and sessions. A SQLite file is not written to. */
  database?: string;
}): Promise<SecretLogin<Person>> {
  const { basePath, database: given = IN_MEMORY } = options;
  const database = await openDatabase<Tables>(isPostgres(given) ? given : IN_MEMORY, {
    name: "oriel_oauth",
    migrations,
  });
  const secrets = options.users.map((user) => ({ user, secret: randomBytes(24).toString("hex") }));
  const handles = tokensOf<Holder & { digest: string }>(database, { basePath, kind: "Secret", lifeMs: SECRET_MS });
  for (const { user, secret } of secrets) {
    const held = { userId: user.id, process: database.processes.id, digest: digestOf(secret) };
    await handles.issue(held, secret.slice(0, HANDLE_LENGTH));
  }
  const sessions = createSessions(database, basePath);
  const failures = new Map<string | undefined, number[]>();

  async function holderOf(secret: string): Promise<Holder> {
    const named = await handles.find(secret.slice(0, HANDLE_LENGTH));
    const recent = (failures.get(named?.userId) ?? []).filter((time) => time > Date.now() - WINDOW_MS);
    if (recent.length >= MAX_FAILURES) {
      const message = "Too many wrong secrets. Copy the whole one from the terminal, or try again in a minute.";
      throw new OrielError("too_many_attempts", message, { status: 429 });
    }
    // The time that comparing digests takes says nothing of the secret.
    if (named?.digest === digestOf(secret)) return { userId: named.userId, process: named.process };
    failures.set(named?.userId, [...recent, Date.now()]);
    throw new OrielError("wrong_secret", "That is not the secret. Each start prints a new one.", { status: 401 });
  }

  const api = createApi({ basePath: PATH, logger: consoleLogger })
    .get("/", (context) => {
      const main = html`<main class="narrow" hidden>
      <h1>Sign in to ${options.title}</h1>
      <p class="muted">Paste the secret from the terminal in which the server runs.</p>
      <form method="post" data-next="${pathOf(context.req.query("returnTo") ?? options.home?.(), context.req.url)}">
        <label for="secret">Secret</label>
        <div class="field">
          <input id="secret" type="password" autocomplete="off" required />
          <button class="primary">Sign in</button>
        </div>
      </form>
      <p class="failure" role="alert"></p>
    </main>
    <noscript><p class="blank">This page needs JavaScript.</p></noscript>`;
      return page(context, { title: `Sign in to ${options.title}`, root: PATH, script: "secret-form", main });
    })
    .get("/assets/:name", asset)
    .post("/session", originGuard([]), async (context) => {
      const { secret } = await readJson(context, z.object({ secret: z.string().max(1000) }));
      // The whole link may be pasted, too.
      const holder = await holderOf(secret.trim().replace(/^.*#/, ""));
      return context.json({ key: await sessions.start(holder) });
    })
    .post("/pass", originGuard([]), async (context) => {
      const { next } = await readJson(context, z.object({ next: z.string().optional() }));
      return context.json({ address: await sessions.admit(context, pathOf(next, context.req.url)) });
    });

  return {
    secrets,
    loginUrl: PATH,
    async identify(request) {
      const holder = await sessions.holderOf(request);
      return options.users.find(({ id }) => id === holder?.userId) ?? null;
    },
    close: database.close,
    fetch: async (request) => api.fetch(request),
    express: () => toExpress((path) => `${path}/`.startsWith(`${PATH}/`), api.fetch),
  };
}
