import type { WizardClient, WizardSetup } from "../wire.ts";
import { call, type Refusal } from "./api.ts";
import { clientList } from "./client-list.ts";
import { copyable, el, fill } from "./dom.ts";
import { connectSteps } from "./steps.ts";

const POLL_MS = 1000;

const main = document.querySelector("main") as HTMLElement;
const readClients = () => call<WizardClient[]>("GET", "clients");

function header({ title, description, home, userName }: WizardSetup): HTMLElement {
  return el(
    "header",
    {},
    el(
      "div",
      {},
      el("h1", {}, title),
      description && el("p", {}, description),
      el("small", {}, `Signed in as ${userName}`),
    ),
    home && el("a", { className: "button", href: home.href }, home.label),
  );
}

function prompts({ examplePrompts = [] }: WizardSetup): HTMLElement | false {
  const items = examplePrompts.map((prompt) => el("li", {}, copyable(prompt, `the prompt: ${prompt}`, "span")));
  return (
    items.length > 0 &&
    el("section", {}, el("h2", {}, "Things to ask"), el("ul", { className: "panel prompts" }, ...items))
  );
}

function showFailure({ status, message }: Refusal): void {
  const text = status === 401 ? "You are signed out. Sign in, then reload this page." : message;
  fill(
    main,
    el("h1", {}, document.title),
    el("p", { className: "panel blank", role: "alert" }, text),
    el("button", { onclick: () => location.reload() }, "Reload"),
  );
}

async function start(): Promise<void> {
  const [setup, first] = await Promise.all([call<WizardSetup>("GET", "setup"), readClients()]);
  const trouble = el("p", { className: "trouble", role: "alert" });
  const steps = connectSteps(setup, first);
  const list = clientList(async (id) => {
    await call("DELETE", `clients/${encodeURIComponent(id)}`);
    await refresh();
  });
  let latest = 0;

  async function refresh(): Promise<void> {
    const turn = ++latest;
    try {
      const clients = await readClients();
      if (turn !== latest) return;
      steps.show(clients);
      list.show(clients);
      fill(trouble);
    } catch (error) {
      const { status, message } = error as Refusal;
      const text = status === 401 ? "You are signed out. Reload this page to sign in." : message;
      if (trouble.textContent !== text) fill(trouble, text);
    }
  }

  async function poll(): Promise<void> {
    if (!document.hidden) await refresh();
    setTimeout(poll, POLL_MS);
  }

  list.show(first);
  fill(main, trouble, header(setup), steps.node, prompts(setup), list.node);
  setTimeout(poll, POLL_MS);
}

// The secret login's pass is spent, and would only be copied around.
if (location.search.startsWith("?pass=")) history.replaceState(null, "", location.pathname);
start().catch(showFailure);
