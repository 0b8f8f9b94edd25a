import type { Logger, User } from "@oriel/app-kit";
import { ownerIdOf } from "../../membership.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import { FACETS } from "../../partners/extensions.ts";
import type { Partner } from "../../partners/partner.ts";
import type { FacetList } from "../../wire/index.ts";
import { requireWorkspace } from "../members/access.ts";
import type { Pace } from "../pacer.ts";
import { FacetSource, serverRow } from "./facet-source.ts";
import { PartnerWatch } from "./partner-watch.ts";
import { LEVELS } from "./read-facets.ts";

/** A count is kept, and follows its server's changes, for this long after somebody asked for it. */
const KEPT_MS = 600_000;
const SWEEP_MS = 60_000;
/** Changes within this time make one event for a page. */
const GATHER_MS = 100;

interface FacetServices {
  pace: Pace;
  logger: Logger;
  notify(ownerIds: Iterable<string>): void;
}

/** What needs a person's attention in a workspace. It goes to their page alone, and never to a model. */
export class Facets {
  private readonly watches = new Map<Partner, PartnerWatch>();
  private readonly untold = new Set<string>();
  private teller: NodeJS.Timeout | undefined;
  private readonly sweeper = setInterval(() => this.forget((_, at) => at < Date.now() - KEPT_MS), SWEEP_MS).unref();
  private readonly services: FacetServices;

  constructor(services: FacetServices) {
    this.services = services;
  }

  /** Waits for no server. */
  list(user: User, servers: AttachedServer[]): FacetList {
    const lists = servers.map((server) => this.of(server, user));
    const rows = lists.flatMap(({ facets }) => facets);
    return {
      facets: LEVELS.flatMap((level) => rows.filter((row) => row.level === level)),
      isLoading: lists.some(({ isLoading }) => isLoading),
    };
  }

  /** Has these owners' pages ask again. */
  readonly tell = (ownerIds: Iterable<string>): void => {
    for (const ownerId of ownerIds) this.untold.add(ownerId);
    this.teller ??= setTimeout(() => {
      this.teller = undefined;
      this.services.notify(this.untold);
      this.untold.clear();
    }, GATHER_MS).unref();
  };

  forget(isGone: (ownerId: string, seenAt: number) => boolean): void {
    for (const [partner, watch] of this.watches) if (!watch.forget(isGone)) this.watches.delete(partner);
  }

  close(): void {
    clearInterval(this.sweeper);
    clearTimeout(this.teller);
    this.forget(() => true);
  }

  private of(server: AttachedServer, user: User): FacetList {
    const { partner } = server;
    const ownerId = ownerIdOf(user);
    const watch = this.watches.get(partner) ?? new PartnerWatch(partner, this.tell);
    this.watches.set(partner, watch);
    watch.viewers.set(ownerId, Date.now());

    const isDown = partner.failure !== undefined || (watch.isOverdue && !partner.hasAnswered);
    if (isDown) return { facets: [serverRow(server, "unavailable")], isLoading: false };
    if (partner.isSignedOut) return { facets: [serverRow(server, "signed-out")], isLoading: false };
    if (!partner.traits) return { facets: [serverRow(server, "connecting")], isLoading: true };
    if (!partner.traits.extensions.includes(FACETS)) return { facets: [], isLoading: false };

    const isShared = !partner.traits.holdsState;
    const scope = isShared ? requireWorkspace(user).id : ownerId;
    const onChanged = () => this.tell(source.viewers.keys());
    const source: FacetSource =
      watch.sources.get(scope) ?? new FacetSource({ ...this.services, server, user, isShared, onChanged });
    watch.sources.set(scope, source);
    source.viewers.set(ownerId, Date.now());
    return source.current();
  }
}
