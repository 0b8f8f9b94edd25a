import type { FetchLike } from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { checkedAddresses, type Network, pinningFetch } from "@oriel/app-kit/internal/address-guard";
import { matchesAny } from "../../common/glob.ts";
import { PartnerFault } from "../../partners/failure.ts";

const REASONS: Record<string, string> = {
  private_address: "its address is on a private network",
  not_https: "its address is not https",
};

/** Names that only a private network answers for, whether or not this machine can look them up. */
const LOCAL_NAME = /^[a-z][^.]*\.?$|\.(localhost|local|internal|home\.arpa)\.?$/;

const reasonOf = (error: unknown) => (OrielError.isInstance(error) ? REASONS[error.code] : undefined);

/** The network as a server may use it whose address a user chose. */
export class StrangerNetwork {
  private readonly isPrivateAllowed: (hostname: string) => boolean;
  private readonly network: Network | undefined;

  constructor({ privateHosts, network }: { privateHosts: string[]; network?: Network }) {
    this.isPrivateAllowed = matchesAny(privateHosts.map((host) => host.toLowerCase()));
    this.network = network;
  }

  limitsFor({ hostname }: URL) {
    const isAllowed = this.isPrivateAllowed(hostname.replace(/^\[|\]$/g, ""));
    return { network: this.network, reach: isAllowed ? "internal" : "public" } as const;
  }

  /** The SDK follows a redirect itself, within one origin and through this function. */
  fetchFor(serverUrl: string): FetchLike {
    const { origin } = new URL(serverUrl);
    const pinning = pinningFetch(this.limitsFor(new URL(serverUrl)));
    return async (address, init) => {
      // What the operator allows for this host holds for no other.
      if (new URL(address).origin !== origin) throw new PartnerFault("it names another origin", { isUnsent: true });
      return pinning.fetch(address, init).catch((error: unknown) => {
        const reason = reasonOf(error);
        throw reason ? new PartnerFault(reason, { isUnsent: true }) : error;
      });
    };
  }

  /** Whether a browser that loaded from this host would reach a private network that the operator has not allowed. */
  async isPrivate(hostname: string): Promise<boolean> {
    if (LOCAL_NAME.test(hostname)) return !this.isPrivateAllowed(hostname);
    return (await this.refusalOf(new URL(`https://${hostname}`))) !== undefined;
  }

  /** Why an address is off limits. A name that is not found is not known to be. */
  refusalOf(url: URL): Promise<string | undefined> {
    return checkedAddresses(url, this.limitsFor(url)).then(() => undefined, reasonOf);
  }
}
