import { randomUUID } from "node:crypto";
import { OrielError, type User } from "@oriel/app-kit";
import { RateLimit } from "@oriel/app-kit/internal";
import { digest } from "../../common/digest.ts";
import type { AttachedConfig } from "../../partners/config/server-config.ts";
import type { AppReview, ReviewRequest } from "../../wire/index.ts";
import { requireAdmin } from "../members/access.ts";
import { type AppServices, addressLabel, type Installs } from "./installs.ts";
import { screenStranger } from "./screen-stranger.ts";
import { type AppManifest, listingOf } from "./server-json.ts";
import { REVIEW_TIMEOUT_MS, survey } from "./survey.ts";
import type { Reviewed } from "./tables.ts";

const REVIEW_MS = 30 * 60_000;
const REVIEWS_PER_MINUTE = 300;
const ADDRESSES_PER_MINUTE = 20;

/** An app of the catalogue, or with `url` a server that a user has named. */
interface Subject {
  serverId: string;
  url?: string;
}

const refused = (message: string) => new OrielError("address_refused", message, { status: 403 });
export const appNotFound = (serverId: string) =>
  new OrielError("app_not_found", `There is no app "${serverId}" here.`, { status: 404 });

/** The server has no say in its id, which begins its tools' names and its routes. */
function idForAddress({ hostname, href }: URL, workspaceId: string): string {
  const label = hostname.split(".").find((part) => !["mcp", "www", "api"].includes(part)) ?? "";
  const hash = digest(workspaceId, href).replace(/[^a-zA-Z0-9]/g, "");
  return `ext-${label.replace(/[^a-z0-9]/g, "").slice(0, 16)}-${hash.slice(0, 8).toLowerCase()}`;
}

/** What an admin is shown before an install, and the proof that nothing has changed since. */
export class Reviews {
  private readonly rate = new RateLimit();
  private readonly services: AppServices;
  private readonly installs: Installs;

  constructor(services: AppServices, installs: Installs) {
    this.services = services;
    this.installs = installs;
  }

  async begin(user: User, request: ReviewRequest): Promise<AppReview> {
    const { sql, core } = this.services;
    const { id: workspaceId } = requireAdmin(user);
    const subject = await this.subjectOf(workspaceId, request);
    const { serverId, url } = subject;
    const limit = url ? ADDRESSES_PER_MINUTE : REVIEWS_PER_MINUTE;
    if (!this.rate.take(`${limit} ${user.id}`, limit)) {
      throw new OrielError("rate_limited", `You may begin ${limit} such reviews a minute.`, { status: 429 });
    }
    const { review, fingerprint } = await this.examine(user, subject);
    if (url) await core.vault.claim();
    const id = randomUUID();
    await sql.deleteFrom("oriel_reviews").where("expires_at", "<", Date.now()).execute();
    await sql
      .insertInto("oriel_reviews")
      .values({
        id,
        workspace_id: workspaceId,
        user_id: user.id,
        server_id: serverId,
        sealed_address: url ? core.vault.seal(addressLabel(workspaceId, serverId), url) : null,
        digest: fingerprint,
        expires_at: Date.now() + REVIEW_MS,
      })
      .execute();
    return { ...review, reviewId: id };
  }

  /** Looks at the server again, and gives what to install only if this admin was shown the same. */
  async confirm(user: User, reviewId: string) {
    const { sql, core } = this.services;
    const { id: workspaceId } = requireAdmin(user);
    const row = await sql
      .selectFrom("oriel_reviews")
      .selectAll()
      .where((where) => where.and({ id: reviewId, workspace_id: workspaceId, user_id: user.id }))
      .where("expires_at", ">", Date.now())
      .executeTakeFirst();
    if (!row) throw reviewNotFound();
    const { server_id: serverId, sealed_address: sealedAddress } = row;
    const url = sealedAddress ? core.vault.open<string>(addressLabel(workspaceId, serverId), sealedAddress) : undefined;
    const { reviewed, fingerprint } = await this.examine(user, { serverId, url });
    if (fingerprint !== row.digest) {
      const message = `${reviewed.listing.title} has changed since you reviewed it. Review it again.`;
      throw new OrielError("review_outdated", message, { status: 409 });
    }
    return { serverId, sealedAddress, reviewed };
  }

  private async subjectOf(workspaceId: string, request: ReviewRequest): Promise<Subject> {
    if ("url" in request) {
      const url = new URL(request.url);
      url.hash = "";
      return { serverId: idForAddress(url, workspaceId), url: url.href };
    }
    const { serverId } = request;
    const [row] = await this.installs.rows(workspaceId, serverId);
    const config = row?.sealed_address ? this.installs.entryOf(row)?.config : undefined;
    return { serverId, url: config && "url" in config ? config.url : undefined };
  }

  private async manifestOf(user: User, { serverId, url }: Subject): Promise<AppManifest> {
    const { catalogue, core, network, allowsAddresses } = this.services;
    const item = catalogue.get(serverId);
    const own = await core.partners.productEntries({ user, threadId: "" }, serverId);
    if (own.length > 0 || (item && (url || item.source !== "catalogue"))) {
      throw new OrielError("app_exists", `The id "${serverId}" belongs to an app of the product's.`, { status: 409 });
    }
    if (item) return item;
    if (!url) throw appNotFound(serverId);
    if (!allowsAddresses) throw refused("This product allows only the apps in its catalogue.");
    const { host } = new URL(url);
    const reason = await network.refusalOf(new URL(url));
    if (reason) throw refused(`${host} cannot be installed: ${reason}.`);
    const config = this.installs.strangerConfig(url, host);
    return { listing: listingOf(serverId, host), config, placements: [], adminTools: [] };
  }

  private async examine(user: User, subject: Subject) {
    const { network, core } = this.services;
    const { partners } = core;
    const app = await this.manifestOf(user, subject);
    const config: AttachedConfig = { connectTimeoutMs: REVIEW_TIMEOUT_MS, ...app.config };
    config.terms = { ...config.terms, lifecycle: app.lifecycle };
    const entry = { id: subject.serverId, config, endpointKey: randomUUID(), isPassing: true };
    const [server] = await partners.attach({ user, threadId: "" }, [entry]);
    if (!server) throw appNotFound(entry.id);
    const found = await survey(server, user, app).finally(() => partners.dismiss(entry.endpointKey));

    const { listing, refusedDomains, ...screened } = subject.url
      ? await screenStranger(network, app.listing, found)
      : { listing: app.listing, refusedDomains: [] };
    const { about: _, entryTools, ...shown } = { ...found, ...screened };
    const address = "url" in config ? config.url : undefined;
    const host = address && new URL(address).host;
    const review = { ...listing, ...shown, host, isTrusted: config.trust ?? false };
    const { csp, permissions } = shown;
    // Every listing reads this, and an app from the catalogue has its icon there.
    const kept = subject.url ? listing : { ...listing, iconUrl: undefined };
    const reviewed: Reviewed = { listing: kept, host, csp, permissions, entryTools, refusedDomains };
    // A server need not list its tools in the same order twice.
    const tools = shown.tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    return { review, reviewed, fingerprint: digest({ ...review, tools }, address) };
  }
}

export function reviewNotFound(): OrielError {
  return new OrielError("review_not_found", "This review has expired or been used. Begin a new one.", { status: 404 });
}
