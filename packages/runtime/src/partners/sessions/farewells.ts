import type { User } from "@oriel/app-kit";
import pLimit from "p-limit";
import { digest } from "../../common/digest.ts";
import { unpackUser } from "../../membership.ts";
import type { SignIns } from "../../sign-in/sign-ins.ts";
import type { ServerEntry } from "../config/server-entries.ts";
import { GOODBYE_TIMEOUT_MS } from "../connections/connection.ts";
import { within } from "../connections/time-limit.ts";
import { createTransport } from "../transports/create-transport.ts";
import { Secrets } from "../transports/secrets.ts";
import type { SessionFilter, SessionSecrets, StoredSession } from "./session-store.ts";
import type { SessionTransport } from "./session-transport.ts";
import type { Reach, Sessions } from "./sessions.ts";

const AT_ONCE = 32;

/** A server that this process has in use, or had until now. */
export type KnownReach = Reach & { scopeId?: string };

interface FarewellServices {
  sessions: Sessions;
  signIns: SignIns;
  entriesOf(user: User, serverId: string): Promise<ServerEntry[]>;
}

/** Ends stored sessions at their servers, whichever process began them. */
export class Farewells {
  private readonly services: FarewellServices;

  constructor(services: FarewellServices) {
    this.services = services;
  }

  async end(filter: SessionFilter, known: KnownReach[]): Promise<void> {
    const taken = await this.services.sessions.take(filter);
    if (taken.length === 0) return;
    const byScope = new Map(known.map((reach) => [reach.scopeId, reach]));
    const byServer = new Map(known.map(({ entry }) => [`${entry.id} ${digest(entry.endpointKey)}`, entry]));
    await pLimit(AT_ONCE).map(taken, async (session) => {
      const { secrets, scope, server_id, endpoint } = session;
      if (!secrets) return;
      const tell = async (signal: AbortSignal) => {
        const reach =
          byScope.get(scope) ?? (await this.lookUp(session, secrets, byServer.get(`${server_id} ${endpoint}`)));
        if (reach) await goodbye(reach, secrets, signal);
      };
      // A courtesy to the server: if it fails, the session expires there by itself.
      await within(GOODBYE_TIMEOUT_MS, tell).catch(() => {});
    });
  }

  private async lookUp({ server_id }: StoredSession, secrets: SessionSecrets, known: ServerEntry | undefined) {
    const user = unpackUser(secrets.user);
    const [entry] = known ? [known] : await this.services.entriesOf(user, server_id);
    // A session's id goes to no other address than the one that gave it.
    if (!entry || !("url" in entry.config) || digest(entry.config.url) !== secrets.addressDigest) return undefined;
    const credentials = await this.services.signIns.of(user, [entry]);
    return { entry, user, credential: credentials(entry.id, entry.config) };
  }
}

async function goodbye(
  { entry: { config }, user, credential }: Reach,
  { handshake }: SessionSecrets,
  signal: AbortSignal,
) {
  const options = { user, credential, secrets: new Secrets(config), isSse: false, joins: handshake };
  const transport = await createTransport(config, options);
  await transport.start();
  signal.addEventListener("abort", () => void transport.close());
  await (transport.inner as SessionTransport).terminateSession();
}
