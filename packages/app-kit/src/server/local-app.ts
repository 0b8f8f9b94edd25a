import type { Server, Transport } from "@modelcontextprotocol/server";
import { type StdioServerHandle, serveStdio } from "@modelcontextprotocol/server/stdio";
import { clientFor } from "../actions/client-for.ts";
import { type Actions, type ContextOf, isHumanOnly } from "../actions/define-action.ts";
import { McpApp } from "../actions/mcp-app.ts";
import { Proofs } from "../actions/proofs.ts";
import type { ActionClient } from "../client/action-client.ts";
import { PROOF } from "../client/wire.ts";
import { openDatabase } from "../database/open-database.ts";
import { type UserData, userData } from "../operate/user-data.ts";
import { openShellParts } from "../shell/shell-parts.ts";
import type { SignIn } from "../sign-in/open-sign-in.ts";
import { StateStore, stateKeeper } from "../state/state-store.ts";
import type { User } from "../user.ts";
import { openViews } from "../views/open-views.ts";
import { Changes, type Whom } from "./changes.ts";
import { closable, type Defer } from "./closable.ts";
import { type LocalAppOptions, type LocalOptions, parseLocalOptions } from "./options.ts";
import { Running } from "./running.ts";
import { migrations, type Tables } from "./tables.ts";

export interface LocalApp<All extends Actions = Actions> extends UserData {
  /** The MCP server for one user, in this process. It fits the `server` field of `createOriel`'s `servers`. */
  mcpServer(context: { user: User }): Server;
  /** Serves one user on standard input and output, in both generations of MCP. Nothing else may print there. */
  stdio(context: { user: User; transport?: Transport }): StdioServerHandle;
  /** Calls the actions as a user, for the product's own server code. */
  as(user: User): ActionClient<All>;
  /** Refreshes the open views of one user, of those who pass a test, or of all, after a change to anything but `state`. */
  changed(whom?: Whom): void;
  /** As `changed`, in this process alone: for a change of which every process hears by itself. */
  changedHere(whom: Whom): void;
  /** Lets running requests and calls finish, for up to `shutdownGraceMs`. */
  close(): Promise<void>;
}

/** The part of an app that needs no HTTP. Its tools declare the scopes of the `signIn` there. */
export async function assembleLocal<All extends Actions>(
  options: LocalOptions & { actions: All },
  defer: Defer,
  signIn?: Pick<SignIn, "scopes" | "keeper">,
) {
  const { name, actions, live, logger } = options;
  const scopes = signIn?.scopes ?? [];
  const database = await openDatabase<Tables>(options.database, { name: "oriel_app", migrations, logger });
  defer(database.close);
  const changes = new Changes(database.processes, name, live ? ["resources", "tools"] : ["resources"]);
  const store = new StateStore(database.sql, name, (user) => changes.announce(user));
  defer(() => store.settled());
  defer(() => changes.close());
  const contextOf: ContextOf = (user, signal) => ({ user, signal, state: store.of(user) });

  const { views, tools } = await openViews(options, defer);
  const proofs = new Proofs(database.sql, name);
  const viewOnly = {
    ...tools,
    ...live?.viewOnly,
    ...(Object.values(actions).some(isHumanOnly) && { [PROOF]: proofs.tool }),
  };
  const taken = Object.keys({ ...actions, ...viewOnly });
  live?.start?.((list, whom) => changes.announce(whom, list), logger, taken, database.processes.isShared);
  defer(() => live?.close?.());
  const shell = await openShellParts(options);
  const running = new Running();
  const mcp = new McpApp({ ...options, viewOnly, views, shell, proofs, changes, running, contextOf, scopes });
  const connections: StdioServerHandle[] = [];
  defer(() => Promise.all(connections.map((handle) => handle.close())));
  defer(() => running.drain(options.shutdownGraceMs));

  // Clients first, so that none writes meanwhile.
  const keepers = [signIn?.keeper, stateKeeper(database.sql, name), options.ownData].filter((keeper) => !!keeper);

  const app: Omit<LocalApp<All>, "close"> = {
    ...userData(name, database.sql, keepers),
    mcpServer: ({ user }) => mcp.connectionFor(user),
    stdio({ user, transport }) {
      const onerror = (error: Error) => logger.warn(`The stdio connection had an error. ${error.message}`);
      const handle = serveStdio(({ era }) => mcp.connectionFor(user, era), { transport, onerror });
      connections.push(handle);
      return handle;
    },
    as: (user) => clientFor(actions, contextOf, running, user),
    changed: (whom) => changes.announce(whom),
    changedHere: (whom) => changes.announceHere(whom),
  };
  return { app, database, mcp, views, changes, running, contextOf };
}

/** An app for a host in this process. It has no address, and so needs no login and no sign-in. */
export function createLocalApp<All extends Actions>(options: LocalAppOptions<All>): Promise<LocalApp<All>> {
  return closable(async (defer) => (await assembleLocal(parseLocalOptions(options), defer)).app);
}
