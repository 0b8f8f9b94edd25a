import { isDeepStrictEqual } from "node:util";
import type { Client } from "@modelcontextprotocol/client";
import type { Logger, User } from "@oriel/app-kit";
import { hostContext } from "../../calls/host-context.ts";
import { logSetAside } from "../../catalogue/set-aside.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import { within } from "../../partners/connections/time-limit.ts";
import { PartnerFault, requestFailure } from "../../partners/failure.ts";
import type { Facet, FacetList } from "../../wire/index.ts";
import type { Pace } from "../pacer.ts";
import { Cached } from "./cached.ts";
import { countIn, facetsAmong, type ListedFacet, listResources } from "./read-facets.ts";

export const READ_LIMIT_MS = 5000;
const COUNT_FRESH_MS = 60_000;
const LIST_FRESH_MS = 300_000;

interface SourceOptions {
  server: AttachedServer;
  /** Whose connection is used. */
  user: User;
  /** Every member of the workspace sees these counts. */
  isShared: boolean;
  pace: Pace;
  logger: Logger;
  onChanged(): void;
}

export function serverRow(server: AttachedServer, status: "unavailable" | "signed-out" | "connecting"): Facet {
  return {
    serverId: server.id,
    name: "",
    title: server.title,
    level: status === "connecting" ? "info" : "critical",
    status,
  };
}

/** One server's facets, for one workspace or for one person in it. */
export class FacetSource {
  /** When each owner last asked for them. */
  readonly viewers = new Map<string, number>();
  private facets: ListedFacet[] | undefined;
  /** By address. A count that could not be read is `undefined`. */
  private counts = new Map<string, Cached<number | undefined>>();
  private readonly listing: Cached<ListedFacet[] | undefined>;
  private readonly options: SourceOptions;

  constructor(options: SourceOptions) {
    this.options = options;
    this.listing = new Cached(
      () => this.list(),
      (facets, before) => {
        if (facets) this.adopt(facets);
        if (!before || !isDeepStrictEqual(facets, before.value)) options.onChanged();
      },
    );
  }

  /** What is known now. Whatever is old is read again in the background. */
  current(): FacetList {
    const { server } = this.options;
    const { listing, facets } = this;
    listing.refreshAfter(listing.last?.value ? LIST_FRESH_MS : COUNT_FRESH_MS);
    if (!facets) return { facets: listing.last ? [serverRow(server, "unavailable")] : [], isLoading: !listing.last };
    for (const count of this.counts.values()) count.refreshAfter(COUNT_FRESH_MS);
    return {
      facets: facets.flatMap(({ uri, ...facet }) => {
        const last = this.counts.get(uri)?.last;
        if (!last || last.value === 0) return [];
        const state = last.value === undefined ? ({ status: "unavailable" } as const) : { count: last.value };
        return [{ serverId: server.id, ...facet, ...state }];
      }),
      isLoading: [...this.counts.values()].some(({ last }) => !last),
    };
  }

  refresh(): void {
    this.listing.refresh();
    for (const count of this.counts.values()) count.refresh();
  }

  private adopt(facets: ListedFacet[]): void {
    this.facets = facets;
    const known = this.counts;
    this.counts = new Map();
    for (const facet of facets) {
      this.counts.set(facet.uri, known.get(facet.uri) ?? this.counts.get(facet.uri) ?? this.newCount(facet));
    }
  }

  private newCount(facet: ListedFacet) {
    const count = new Cached(
      () => this.count(facet),
      (value, before) => {
        if (!before || value !== before.value) this.options.onChanged();
      },
    );
    count.refresh();
    return count;
  }

  private list(): Promise<ListedFacet[] | undefined> {
    const { server, logger } = this.options;
    return this.ask({ kind: "list", name: "resources/list" }, async (client, signal) =>
      facetsAmong(await listResources(client, signal), (item) => logSetAside(logger, server.id, item)),
    );
  }

  private count({ uri, name }: ListedFacet): Promise<number | undefined> {
    const { server, user, isShared } = this.options;
    return this.ask({ kind: "facet", name }, async (client, signal) => {
      const _meta = hostContext(server, user, { principal: "host", isShared });
      return countIn(await client.readResource({ uri, _meta }, { signal, cacheMode: "bypass" }));
    });
  }

  private ask<Value>(
    subject: { kind: "list" | "facet"; name: string },
    request: (client: Client, signal: AbortSignal) => Promise<Value>,
  ): Promise<Value | undefined> {
    const { server, user, isShared, pace, logger } = this.options;
    const send = (signal: AbortSignal) =>
      server.partner.use(user, ({ client, holdsState }) => {
        // A server may come back from a restart with sessions, and a session may know who its user is.
        if (isShared && holdsState) throw new PartnerFault("it has begun to keep sessions");
        return request(client, signal);
      });
    return pace(async () => {
      if (this.viewers.size === 0) return undefined;
      try {
        return await within(READ_LIMIT_MS, send);
      } catch (error) {
        const reason = requestFailure("it", error, { quote: false }).message.replace(
          /^The request to it failed: |\.$/g,
          "",
        );
        if (this.viewers.size > 0) logSetAside(logger, server.id, { ...subject, reason });
        return undefined;
      }
    });
  }
}
