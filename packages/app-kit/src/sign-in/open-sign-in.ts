import type { MiddlewareHandler } from "hono";
import { openDatabase } from "../database/open-database.ts";
import { type ApiEnv, createApi } from "../http/create-api.ts";
import type { Keeper } from "../operate/user-data.ts";
import { parseInput } from "../parse-input.ts";
import { checkedUser, type User } from "../user.ts";
import { Addresses } from "./addresses.ts";
import type { Authority } from "./authority.ts";
import { BuiltInAuthority } from "./built-in/built-in-authority.ts";
import { Records } from "./built-in/records.ts";
import { builtInRoutes } from "./built-in/routes.ts";
import { connectionKeeper } from "./connection-keeper.ts";
import { type ConnectedClient, Connections } from "./connections.ts";
import { resourceDescribedAt, serverMetadata, serverMetadataPaths } from "./metadata.ts";
import { type OpenSignInOptions, signInSchema } from "./options.ts";
import { anyOrigin, requireCaller } from "./require-caller.ts";
import { Streams } from "./streams.ts";
import { migrations, sweep, type Tables } from "./tables.ts";

const SWEEP_EVERY_MS = 600_000;

export interface SignIn {
  /** The scopes that a client should ask for. */
  scopes: string[];
  /** Whether `fetch` answers this path. Some well-known addresses are outside the base path. */
  handles(path: string): boolean;
  fetch(request: Request, bindings?: ApiEnv["Bindings"]): Promise<Response>;
  /** For an MCP route. Admits a token for this request's resource, or else the product's own login. */
  requireCaller(): MiddlewareHandler<ApiEnv>;
  /** The clients that act for a user, newest first. */
  clients(user: User): Promise<ConnectedClient[]>;
  /** Disconnects one of a user's clients. Gives false if they have none with this id. */
  revoke(user: User, id: string): Promise<boolean>;
  /** Where the connect page keeps its checks of an address, for whichever process the check arrives at. */
  checks: Records<{ origin?: string }>;
  /** Exports and erases a user's connections. */
  keeper: Keeper;
  close(): Promise<void>;
}

export async function openSignIn(options: OpenSignInOptions): Promise<SignIn> {
  const { title, logger } = options;
  const settings = parseInput(signInSchema, options.signIn, { code: "invalid_option", subject: "`signIn`" });
  const addresses = new Addresses(options.basePath, settings.publicUrl);
  const { sql, processes, close } = await openDatabase<Tables>(options.database, {
    name: "oriel_oauth",
    migrations,
    logger,
  });
  const streams = new Streams(processes.channel("revoked"));
  const connections = new Connections(sql, addresses.base, streams);
  const isBuiltIn = settings.issuer === undefined;
  const authority: Authority = isBuiltIn
    ? new BuiltInAuthority({ sql, addresses, connections, settings })
    : (await import("./own-issuer.ts")).ownIssuer(settings, connections, logger);
  const serverPaths = isBuiltIn ? serverMetadataPaths(addresses.base) : [];

  const api = createApi({ basePath: "/", logger }).use(async (context, next) => {
    await next();
    // An answer depends on headers that a caller can forge, so no cache may pass it to another.
    context.header("cache-control", "no-store");
  });
  if (authority instanceof BuiltInAuthority) api.route(addresses.oauth, builtInRoutes(options, authority));
  api.use(anyOrigin).get("*", (context) => {
    const origin = addresses.originOf(context.req.raw);
    const { pathname } = new URL(context.req.url);
    if (serverPaths.includes(pathname)) return context.json(serverMetadata(addresses, origin));
    const path = resourceDescribedAt(addresses, pathname);
    if (!path) return context.notFound();
    return context.json({
      resource: origin + path,
      resource_name: title,
      authorization_servers: [authority.issuerAt(origin)],
      bearer_methods_supported: ["header"],
      ...(authority.scopes.length > 0 && { scopes_supported: authority.scopes }),
    });
  });

  const sweepNow = () => sweep(sql).catch((error) => logger.warn("Deleting expired sign-ins failed.", { error }));
  await sweepNow();
  const sweeper = setInterval(sweepNow, SWEEP_EVERY_MS).unref();
  const idOf = (user: User) => checkedUser(user).id;

  return {
    scopes: authority.scopes,
    handles: (path) =>
      (isBuiltIn && path.startsWith(`${addresses.oauth}/`)) ||
      serverPaths.includes(path) ||
      resourceDescribedAt(addresses, path) !== undefined,
    fetch: async (request, bindings) => api.fetch(request, bindings),
    requireCaller: () => requireCaller(options, { addresses, authority, streams }),
    clients: (user) => connections.list(idOf(user)),
    async revoke(user, id) {
      const isTheirs = (await connections.find(id))?.user_id === idOf(user);
      if (isTheirs) await authority.revoke(id);
      return isTheirs;
    },
    checks: new Records(sql, addresses.base, "AddressCheck"),
    keeper: connectionKeeper(sql, addresses.base, authority),
    async close() {
      clearInterval(sweeper);
      streams.close();
      await close();
    },
  };
}
