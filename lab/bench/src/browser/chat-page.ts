import type { FrameLocator, Locator, Page } from "@playwright/test";
import type { Host } from "../services/hosts.ts";

const SELECTORS = {
  oriel: {
    input: 'role=textbox[name="Message"]',
    send: 'role=button[name="Send"]',
    reply: '[data-oriel-message="assistant"]',
    frame: "[data-oriel-app] iframe",
  },
  stock: {
    input: "data-testid=copilot-chat-textarea",
    send: "data-testid=copilot-send-button",
    reply: "data-testid=copilot-assistant-message",
    frame: "data-testid=mcp-app-iframe",
  },
};

/** Runs in the page. Both chats receive the app's `initialized` as a window message, so one clock times both. */
function watchForApp(): { elapsed: Promise<number> } {
  let clicked = Number.NaN;
  addEventListener("click", (event) => (clicked = event.timeStamp), { capture: true, once: true });
  const elapsed = new Promise<number>((resolve) => {
    addEventListener("message", ({ data }) => {
      if (data?.method === "ui/notifications/initialized") resolve(performance.now() - clicked);
    });
  });
  return { elapsed };
}

/** Drives either chat as a person would. `host.side` says which chat the page holds. */
export class ChatPage {
  constructor(
    readonly page: Page,
    private readonly host: Host,
  ) {}

  private locate(part: keyof typeof SELECTORS.oriel): Locator {
    return this.page.locator(SELECTORS[this.host.side][part]);
  }

  /** Loads the page and waits until the chat can send. Stock's has to hear from its runtime first. */
  async open(search = ""): Promise<void> {
    const connected = this.host.side === "stock" && this.page.waitForResponse(/\/info$/);
    await Promise.all([connected, this.page.goto(`${this.host.url}/${search}`)]);
  }

  /** Opens a thread that has replies, and waits until they are shown. */
  async reopen(threadId: string): Promise<void> {
    await this.open(`?thread=${threadId}`);
    await this.locate("reply").last().waitFor();
  }

  type(text: string): Promise<void> {
    return this.locate("input").fill(text);
  }

  async send(text: string): Promise<void> {
    await this.type(text);
    await this.locate("send").click();
  }

  reply(text: string | RegExp): Locator {
    return this.locate("reply").filter({ hasText: text });
  }

  /** The last app's own document, inside the sandbox's frame. */
  get app(): FrameLocator {
    return this.locate("frame").last().contentFrame().frameLocator("iframe");
  }

  /** Asks for the budget app, checks that it shows its data, and returns the time from Send to its `initialized`. */
  async showBudgetApp(verb: "call" | "compose" = "call"): Promise<number> {
    const watch = await this.page.evaluateHandle(watchForApp);
    await this.send(`${verb} get-budget-data`);
    await this.app.getByRole("slider").first().waitFor();
    await this.reply(/The tool said: .*Budget Allocator/).waitFor();
    return watch.evaluate(({ elapsed }) => elapsed);
  }
}
