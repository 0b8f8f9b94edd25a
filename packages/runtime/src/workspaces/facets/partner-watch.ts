import type { Partner } from "../../partners/partner.ts";
import type { PageEvent } from "../../wire/index.ts";
import { type FacetSource, READ_LIMIT_MS } from "./facet-source.ts";

/**
 * The facets of one partner, which is one server under one credential. Counts are kept here and nowhere else, so none
 * can reach a person who has another credential.
 */
export class PartnerWatch {
  /** By workspace id where the connection is everybody's, and otherwise by owner id. */
  readonly sources = new Map<string, FacetSource>();
  /** When each owner last asked. */
  readonly viewers = new Map<string, number>();
  /** It has had its time to answer for the first time. */
  isOverdue = false;
  private readonly timer: NodeJS.Timeout;
  private readonly partner: Partner;
  private readonly tell: (ownerIds: Iterable<string>) => void;

  constructor(partner: Partner, tell: PartnerWatch["tell"]) {
    this.partner = partner;
    this.tell = tell;
    partner.watchers.add(this.hear);
    this.timer = setTimeout(() => {
      this.isOverdue = true;
      if (!partner.hasAnswered) tell(this.viewers.keys());
    }, READ_LIMIT_MS).unref();
  }

  /** Lets go of these viewers and of what only they saw. Says whether any is left. */
  forget(isGone: (ownerId: string, seenAt: number) => boolean): boolean {
    for (const { viewers } of [this, ...this.sources.values()]) {
      for (const [ownerId, seenAt] of viewers) if (isGone(ownerId, seenAt)) viewers.delete(ownerId);
    }
    for (const [scope, { viewers }] of this.sources) if (viewers.size === 0) this.sources.delete(scope);
    if (this.viewers.size > 0) return true;
    clearTimeout(this.timer);
    this.partner.watchers.delete(this.hear);
    return false;
  }

  private readonly hear = (event: PageEvent, owner?: string): void => {
    if (event.type === "server-changed") this.tell(this.viewers.keys());
    else if (event.type !== "list-changed" || event.list !== "resources") return;
    if (this.partner.failure || this.partner.isSignedOut) return;
    const sources = owner === undefined ? this.sources.values() : [this.sources.get(owner)];
    for (const source of sources) source?.refresh();
  };
}
