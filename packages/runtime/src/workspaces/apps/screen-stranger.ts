import { OrielError } from "@oriel/app-kit";
import { unlessAborted } from "../../common/unless-aborted.ts";
import { DOMAIN_LISTS, parseSource } from "../../sandbox/csp.ts";
import type { AppCsp, AppListing } from "../../wire/index.ts";
import { iconOf, listingOf } from "./server-json.ts";
import type { StrangerNetwork } from "./stranger-network.ts";
import { REVIEW_TIMEOUT_MS, type Survey } from "./survey.ts";

const MAX_DOMAINS = 128;

const failed = (message: string) => new OrielError("review_failed", message, { status: 502 });

/**
 * What a server that a user has named may say of itself. Members' browsers load its domains and its icon, and may be
 * inside a network that it must not reach.
 */
export async function screenStranger(network: StrangerNetwork, { serverId, title: host }: AppListing, found: Survey) {
  const { about } = found;
  const domains = [...new Set(Object.values(found.csp).flat())];
  if (domains.length > MAX_DOMAINS) throw failed(`${host} declares more than ${MAX_DOMAINS} domains.`);
  const deadline = AbortSignal.timeout(REVIEW_TIMEOUT_MS);
  const isPrivate = (hostname = "") =>
    unlessAborted(network.isPrivate(hostname), deadline).catch(() => {
      throw failed(`The domains that ${host} declares could not be looked up in time.`);
    });

  const refusedDomains: string[] = [];
  // One at a time, since the whole process shares a few threads for look-ups and these may be slow on purpose.
  for (const domain of domains) if (await isPrivate(parseSource(domain)?.hostname)) refusedDomains.push(domain);
  const csp: AppCsp = {};
  for (const directive of DOMAIN_LISTS) {
    csp[directive] = found.csp[directive]?.filter((domain) => !refusedDomains.includes(domain));
  }
  const warnings = [
    ...found.warnings,
    ...refusedDomains.map((domain) => `It asks for ${domain}, which is private, and will not get it.`),
    ...(found.needsSignIn ? ["Its pages get no domains or permissions until you sign in and review it again."] : []),
  ];

  const icon = iconOf(about?.icons);
  const isShown = !icon?.startsWith("https:") || !(await isPrivate(new URL(icon).hostname));
  const title = (about?.title ?? about?.name)?.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").trim() || host;
  const listing = listingOf(serverId, title, about?.description, isShown ? icon : undefined);
  return { listing, csp, warnings, refusedDomains };
}
