import type { FetchLike } from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { guardedFetch, isInternalHost, type Network } from "@oriel/app-kit/internal/address-guard";

export const OAUTH_TIMEOUT_MS = 15_000;

const REASONS: Record<string, string> = {
  private_address: "it names a private address for signing in",
  not_https: "it names an address for signing in that is not https",
  answer_too_slow: "its authorization server did not answer in time",
  answer_too_large: "its authorization server sent more than 1 MiB",
};

/** The SDK's discovery passes over any failure but a TypeError, and would go on to guess the addresses. */
function explain(error: unknown): never {
  const reason = OrielError.isInstance(error) && REASONS[error.code];
  throw reason ? new TypeError(reason, { cause: new OrielError("address_refused", reason, { status: 502 }) }) : error;
}

/** Makes the requests whose addresses a partner chooses: discovery, registration, tokens and revocation. */
export class AddressGuard {
  /** What a server may reach whose address a user chose. Workspaces set it. */
  confined: (target: URL) => { network?: Network; reach: "public" | "internal" } = () => ({ reach: "public" });
  /** A partner controls its own name, and must not become an internal one by changing it between two look-ups. */
  private readonly seenPublic = new Set<string>();
  private readonly network: Network;

  constructor(network: Network = {}) {
    this.network = network;
  }

  fetchFor(serverUrl: string, { isConfined }: { isConfined?: boolean } = {}): FetchLike {
    // The SDK follows a redirect itself, within one origin and through this function.
    return async (address, init) => {
      const target = new URL(address);
      const limits = isConfined
        ? this.confined(target)
        : ({ network: this.network, reach: await this.reachOf(target, new URL(serverUrl)) } as const);
      return guardedFetch(address, init, { ...limits, timeoutMs: OAUTH_TIMEOUT_MS }).catch(explain);
    };
  }

  private async reachOf(target: URL, server: URL) {
    if (target.origin === server.origin) return "any";
    if (!(await isInternalHost(server, this.network))) this.seenPublic.add(server.hostname);
    return this.seenPublic.has(server.hostname) ? "public" : "internal";
  }
}
