import { randomUUID } from "node:crypto";
import { messageOf, OrielError } from "../errors.ts";
import { guardedFetch, type Network } from "../sign-in/guarded-fetch.ts";
import type { SignIn } from "../sign-in/open-sign-in.ts";
import type { AddressCheck } from "./wire.ts";

const TIMEOUT_MS = 8000;
const MAX_AT_ONCE = 8;

const NO_NAME = "has no DNS record. Check the spelling. A new tunnel's name can take a minute to appear.";
const UNREACHABLE: Record<string, string> = {
  not_https: "is not HTTPS, which cloud clients require. Paste the tunnel's https:// address.",
  private_address:
    "is a private address as seen from this machine, so it was not tried. A cloud client needs a public one.",
  answer_too_slow: "did not answer in time. Is the tunnel still running?",
  answer_too_large: "leads to another site.",
  ENOTFOUND: NO_NAME,
  EAI_AGAIN: "could not be looked up. Is this machine online?",
  ECONNREFUSED: "refused the connection. Is the tunnel still running?",
};

function whyUnreachable(error: unknown): string {
  // Node's fetch keeps the reason in `cause`.
  const reason = error instanceof TypeError && error.cause ? error.cause : error;
  const code = String(Object(reason).code);
  if (/CERT|TLS|SSL|SIGNATURE/.test(code)) return `has a certificate that clients will not accept (${code}).`;
  return UNREACHABLE[code] ?? `could not be reached: ${messageOf(reason)}`;
}

async function whyElsewhere(answer: Response): Promise<string> {
  const { status } = answer;
  const body = Object(await answer.json().catch(() => undefined));
  if (body.code === "forwarded") return "leads to a port that refuses tunnels. Use the command above as it is.";
  if (body.code === "unknown_check")
    return "leads to another Oriel server. Compare the tunnel's port with the command above.";
  if (status >= 300 && status < 400)
    return "redirects elsewhere, perhaps to the tunnel's own login. Clients cannot pass that.";
  if ([401, 403, 407].includes(status))
    return `refuses the request (${status}). Turn off the tunnel's own login: this server has one.`;
  if (status >= 500)
    return `answers ${status}: the tunnel does not reach this server. Is it running, and on the port above?`;
  return `answers ${status}, but not from this server. The tunnel may have ended, or may point at another port.`;
}

/**
 * Finds out whether a public address leads to this server, in any of its processes, by sending it a random word and seeing the word
 * arrive. No answer from outside can pass for that.
 */
export class AddressChecker {
  readonly #proofPath: string;
  readonly #network: Network | undefined;
  /** For each word on its way, the origin under which it has arrived. */
  readonly #arrivals: SignIn["checks"];
  #running = 0;

  constructor(proofPath: string, arrivals: SignIn["checks"], network?: Network) {
    this.#arrivals = arrivals;
    this.#proofPath = proofPath;
    this.#network = network;
  }

  /** `origin` is the one that sign-in would give to a client that came the same way. */
  async arrive(word: string, origin: string): Promise<void> {
    if (!(await this.#arrivals.find(word)))
      throw new OrielError("unknown_check", "No such check is running.", { status: 404 });
    await this.#arrivals.save(word, { origin }, TIMEOUT_MS);
  }

  async check(origin: string): Promise<AddressCheck> {
    if (this.#running >= MAX_AT_ONCE) {
      throw new OrielError("too_many", "Too many checks are running. Try again in a moment.", { status: 429 });
    }
    const word = randomUUID();
    this.#running++;
    try {
      await this.#arrivals.save(word, {}, TIMEOUT_MS);
      const problem = await this.#problemWith(origin, word).catch(whyUnreachable);
      await this.#arrivals.delete(word);
      return { ok: !problem, message: `${origin} ${problem ?? "leads to this server."}` };
    } finally {
      this.#running--;
    }
  }

  async #problemWith(origin: string, word: string): Promise<string | undefined> {
    const limits = { network: this.#network, timeoutMs: TIMEOUT_MS };
    const answer = await guardedFetch(`${origin}${this.#proofPath}/${word}`, {}, limits);
    const seen = (await this.#arrivals.find(word))?.payload.origin;
    if (!seen) return whyElsewhere(answer);
    if (seen === origin) return undefined;
    return `leads here, but the server takes its address to be ${seen}, so sign-in would fail. The tunnel must keep the Host header or send X-Forwarded-Host, and send X-Forwarded-Proto.`;
  }
}
