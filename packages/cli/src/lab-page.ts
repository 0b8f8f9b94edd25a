import { type CanvasMode, MODE_LABELS } from "@oriel/lab";
import { expect, type Page } from "@playwright/test";
import { canvasPage } from "./canvas-page.ts";

/** The lab's page, as a person uses it. Outside a Playwright test, `timeout` says how long to wait for it. */
export function labPage(page: Page, timeout?: number) {
  const chat = page.locator("[data-oriel-chat]");
  // Each value is quoted, because a scenario's author may write anything.
  const marked = (name: string, value: string) => chat.locator(`[data-oriel-${name}=${JSON.stringify(value)}]`);
  /** The document of that server's newest app, which is two frames deep. */
  const app = (serverId: string) => marked("app", serverId).last().frameLocator("iframe").frameLocator("iframe");
  const idle = () => expect(chat, "the turn has ended").toHaveAttribute("data-state", "idle", { timeout });

  /** Does something that starts a turn, and returns once the server has taken it. */
  async function startTurn(action: () => Promise<void>) {
    await idle();
    await Promise.all([page.waitForResponse(/\/agent\/default\/run$/), action()]);
  }

  return {
    page,
    chat,
    idle,
    startTurn,
    messages: (role: "user" | "assistant" | "app") => marked("message", role),
    toolCards: (name: string) => marked("tool", name),
    notices: (kind: string) => marked("notice", kind),
    appCards: (serverId: string) => marked("app", serverId),
    app,
    /** The document of the app that the shell has on screen. */
    screen: page.locator("[data-oriel-placed] iframe:visible").first().contentFrame().frameLocator("iframe"),
    /** The product's own canvas, or the newest viewer in the chat. */
    canvas: (mode: CanvasMode) => canvasPage(page, mode === "native" ? page : app("canvas"), timeout),
    modeChoice: (mode: CanvasMode) => page.getByRole("radio", { name: MODE_LABELS[mode] }),

    async signIn(url: string, account = "Demo dispatcher") {
      await page.goto(url);
      await page.getByRole("button", { name: account }).click();
      await idle();
    },

    /** Signs in without the picker. */
    async visitAs(accountId: string, url: string) {
      await page.request.put(new URL(`/api/session/${accountId}`, url).href);
      await page.goto(url);
    },

    send: (text: string) =>
      startTurn(async () => {
        await chat.getByRole("textbox", { name: "Message" }).fill(text);
        await chat.getByRole("button", { name: "Send", exact: true }).click();
      }),
  };
}

export type LabPage = ReturnType<typeof labPage>;
