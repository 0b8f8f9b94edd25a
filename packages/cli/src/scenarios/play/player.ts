import { ACCOUNTS, type CanvasMode } from "@oriel/lab";
import { type Expect, expect, type Page } from "@playwright/test";
import { labPage } from "../../lab-page.ts";
import { describeCanvas } from "./describe-canvas.ts";
import type { Sight } from "./parity.ts";
import type { Stage } from "./stage.ts";
import { must } from "./unmet.ts";

export interface Patience {
  /** How long a step may wait for each thing. */
  timeoutMs?: number;
  /** How long a check may take to hold, if that is less. */
  checkMs?: number;
}

const USUAL_TIMEOUT_MS = 15_000;

/** What the browser sent to start or resume a run. */
interface RunRequest {
  threadId: string;
  messages: Array<{ id: string; role: string }>;
  tools: Array<{ name: string }>;
  forwardedProps?: { oriel_action?: object };
}

/** One person in one lab, and what their browser has sent. */
export class Player {
  readonly person;
  readonly stage: Stage;
  /** The mode that it started in, which names it in a report. */
  readonly name: CanvasMode;
  readonly runs: RunRequest[] = [];
  /** Uncaught errors and refusals of the sandbox, in the page and its apps. */
  readonly errors = new Set<string>();
  readonly timeoutMs: number;
  readonly checkMs: number;
  readonly expect: Expect;
  account = "";
  /** The thread's mode now. */
  mode: CanvasMode;
  /** The mode in which a dashboard was last shown. After a switch, the person still looks at that one. */
  #shownIn: CanvasMode;
  #shows = 0;
  #isOpen = false;
  /** What each viewer last told the model, by the address to which the chat wrote it. */
  readonly #viewerContexts = new Map<string, string>();

  constructor(page: Page, stage: Stage, mode: CanvasMode, { timeoutMs = USUAL_TIMEOUT_MS, checkMs }: Patience = {}) {
    this.timeoutMs = timeoutMs;
    this.checkMs = checkMs ?? timeoutMs;
    this.expect = expect.configure({ timeout: this.checkMs });
    page.context().setDefaultTimeout(timeoutMs);
    this.person = labPage(page, timeoutMs);
    this.stage = stage;
    this.name = this.mode = this.#shownIn = mode;
    page.on("pageerror", ({ message }) => this.errors.add(message));
    page.on(
      "console",
      (entry) =>
        /Content.Security.Policy/.test(entry.text()) && entry.type() === "error" && this.errors.add(entry.text()),
    );
    page.on("request", (request) => {
      const url = request.url();
      if (url.endsWith("/agent/default/run")) this.runs.push(request.postDataJSON());
      if (!/\/views\/[^/]+\/context$/.test(url)) return;
      const text = request.postDataJSON().content?.[0]?.text ?? "";
      if (text.startsWith("Dashboard ") || this.#viewerContexts.has(url)) this.#viewerContexts.set(url, text);
    });
  }

  get canvas() {
    return this.person.canvas(this.#shownIn);
  }

  async signIn(accountId: string, path?: string): Promise<void> {
    this.account = accountId;
    if (path) await this.person.visitAs(accountId, this.stage.url + path);
    else await this.person.signIn(this.stage.url, ACCOUNTS.find(({ id }) => id === accountId)?.name);
    if (this.mode === "viewer") await this.choose(this.mode);
  }

  async choose(mode: CanvasMode): Promise<void> {
    await this.person.modeChoice(mode).check();
    this.mode = mode;
  }

  drawn(): Promise<void> {
    return must(this.canvas.ready(), "a dashboard that has drawn its figures", () => describeCanvas(this.canvas));
  }

  /** Waits until the turn has ended, and any canvas has drawn its answer. */
  async settle(): Promise<void> {
    const { person } = this;
    await person.idle();
    await expect(person.modeChoice(this.mode), "the canvas picker keeps its choice").toBeChecked({
      timeout: this.timeoutMs,
    });
    const shows = await person.toolCards("show_canvas").count();
    if (shows > this.#shows) this.#shownIn = this.mode;
    this.#shows = shows;
    this.#isOpen =
      this.#shownIn === "native"
        ? /\/dashboards\/./.test(person.page.url())
        : (await person.appCards("canvas").count()) > 0;
    if (this.#isOpen) await this.drawn();
  }

  /** Call it after `settle`. */
  async look(): Promise<Sight> {
    const canvas = this.#isOpen ? await this.canvas.read() : undefined;
    return { canvas, context: await this.#pendingContext(), prompts: this.stage.prompts ?? [] };
  }

  async #pendingContext(): Promise<string> {
    if (this.#shownIn === "viewer") return [...this.#viewerContexts.values()].at(-1) ?? "";
    return (await this.person.page.locator("[data-lab-context]").allTextContents()).join();
  }
}
