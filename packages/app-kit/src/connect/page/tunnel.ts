import type { AddressCheck, WizardSetup } from "../wire.ts";
import { looksPublic, originIn } from "./addresses.ts";
import { call } from "./api.ts";
import { copyable, el, statusLine } from "./dom.ts";

/** The step that gives this machine a public address. `onOrigin` does not wait for the check, which a firewall may fail. */
export function tunnelStep({ tunnelPort }: WizardSetup, onOrigin: (origin: string) => void): HTMLElement {
  const local = tunnelPort ? `http://127.0.0.1:${tunnelPort}` : location.origin;
  const status = statusLine();
  const input = el("input", {
    id: "public-address",
    inputMode: "url",
    placeholder: "https://your-tunnel.trycloudflare.com",
    autocomplete: "off",
    spellcheck: false,
  });
  let latest = 0;

  async function check(event: Event): Promise<void> {
    event.preventDefault();
    const turn = ++latest;
    const origin = originIn(input.value);
    if (!origin) return status.say("bad", "Paste the address that the tunnel printed. It starts with https://.");
    status.say("busy", `Checking ${origin}…`);
    if (looksPublic(new URL(origin))) onOrigin(origin);
    const { ok, message } = await call<AddressCheck>("POST", "check", { origin }).catch((error: Error) => ({
      ok: false,
      message: error.message,
    }));
    if (turn === latest) status.say(ok ? "good" : "bad", message);
  }

  return el(
    "li",
    {},
    el("h3", {}, "Open a tunnel"),
    el(
      "p",
      {},
      "This client connects from its maker's servers, so it needs a public HTTPS address. Run one of these, and leave it running. Whoever finds the address still has to sign in.",
    ),
    copyable(`cloudflared tunnel --url ${local}`, "the cloudflared command"),
    copyable(`ngrok http ${local}`, "the ngrok command"),
    el(
      "form",
      { onsubmit: check },
      el("label", { htmlFor: input.id }, "Public address"),
      el("div", { className: "field" }, input, el("button", {}, "Check")),
    ),
    status.node,
  );
}
