import type { Channel, Processes } from "@oriel/app-kit/internal/database";
import { digest } from "../common/digest.ts";
import type { AttachedServer } from "./attached-server.ts";
import type { ServerEntry } from "./config/server-entries.ts";
import type { Partner } from "./partner.ts";
import type { Farewells, KnownReach } from "./sessions/farewells.ts";
import type { SessionFilter } from "./sessions/session-store.ts";

/** Its `entry` is the one that it was made for. Others with the same endpoint share it. */
export interface Held extends KnownReach {
  partner: Partner;
  /** The same for everybody: connected when it is added, and kept until it is removed. */
  isShared: boolean;
  /** Set when it was made for one owner. */
  ownerId?: string;
  attached: WeakMap<ServerEntry, AttachedServer>;
}

/** Whose connections every process lets go of. It is only tidiness: each request reads its credential anew. */
export type Parting =
  | { kind: "endpoint"; endpoint: string }
  | { kind: "signed-out"; ownerId: string; serverId: string }
  | { kind: "borrowed" | "replaced"; signInId: string }
  | { kind: "owners"; ownerIds: string[] };

/** The partners that this process has in use, by endpoint and credential. */
export class HeldPartners extends Map<string, Held> {
  private readonly leaving = new Set<Partner>();
  private readonly others: Channel<Parting>;
  private readonly farewells: Farewells | undefined;

  constructor(processes: Processes, farewells: Farewells | undefined) {
    super();
    this.farewells = farewells;
    this.others = processes.channel("partings");
    this.others.listen((parting) => this.partHere(parting));
  }

  /** Closes connections in every process, and ends the stored sessions that were theirs. */
  async part(parting: Parting, sessions: SessionFilter): Promise<void> {
    this.others.send(parting);
    await this.endSessions(sessions, await this.partHere(parting));
  }

  /** `released` may know how to reach a server that nothing else here does any longer. */
  async endSessions(filter: SessionFilter, released: Held[] = []): Promise<void> {
    await this.farewells?.end(filter, [...this.values(), ...released]);
  }

  /** In this process alone. Stored sessions go on. */
  async release(matches: (held: Held) => boolean, how: "drain" | "close"): Promise<Held[]> {
    const released = [...this].filter(([, held]) => matches(held));
    const ends = released.map(async ([key, held]) => {
      this.delete(key);
      this.leaving.add(held.partner);
      await held.partner[how]();
      this.leaving.delete(held.partner);
      held.partner.users.clear();
      return held;
    });
    return Promise.all(ends);
  }

  async close(): Promise<void> {
    await Promise.all([...[...this.leaving].map((partner) => partner.close()), this.release(() => true, "close")]);
  }

  private partHere(parting: Parting): Promise<Held[]> {
    switch (parting.kind) {
      case "endpoint":
        return this.release(({ entry }) => digest(entry.endpointKey) === parting.endpoint, "close");
      case "signed-out":
        return this.release(
          ({ partner: { signIn } }) => signIn?.userId === parting.ownerId && signIn.serverId === parting.serverId,
          "close",
        );
      case "borrowed":
        return this.release(({ partner }) => partner.signIn?.borrows === parting.signInId, "close");
      case "replaced":
        return this.release(({ partner }) => partner.signIn?.id === parting.signInId, "drain");
      case "owners": {
        const owners = new Set(parting.ownerIds);
        for (const { partner } of this.values()) {
          for (const ownerId of partner.users.keys()) if (owners.has(ownerId)) partner.forget(ownerId);
        }
        return this.release(({ ownerId }) => ownerId !== undefined && owners.has(ownerId), "close");
      }
    }
  }
}
