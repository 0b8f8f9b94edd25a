import { Store } from "../../core/store.ts";
import type { AppHandle, AppMount, AppState } from "../app-types.ts";
import { startApp } from "../start-app.ts";
import { recent } from "./recent.ts";
import { takePriority, whenNear } from "./when-near.ts";

/** Where an app is when it is not full screen, and so where it returns to. */
type Seat = "inline" | "pip" | "docked";
export type Mode = Seat | "fullscreen";

export interface SessionState extends AppState {
  seat: Seat;
  fullscreen?: boolean;
  /** The newest known height, also from before a reload. */
  lastHeight?: number;
}

export const modeOf = ({ status, seat, fullscreen }: SessionState): Mode =>
  status === "closed" ? "inline" : fullscreen ? "fullscreen" : seat;

const heights = recent("app-heights");

/** One view on the page, through every start, retry and change of mode. */
export class AppSession {
  readonly viewId: string;
  readonly chat: AppMount["chat"];
  readonly state: Store<SessionState>;
  /** Set by the controls, which load beside the app. */
  requests?: Pick<AppMount, "requestMode" | "onEscape">;
  /** The page saw a call under way. An app from the history has no say in where it opens. */
  wasLive = false;
  #call: AppMount["call"];
  #placement: Parameters<AppHandle["setPlacement"]>[0] = { mode: "inline" };
  #home?: Pick<AppMount, "container" | "thread">;
  #app?: AppHandle;
  #stopWaiting?: () => void;
  #closing?: Promise<void>;

  constructor(chat: AppMount["chat"], viewId: string) {
    this.chat = chat;
    this.viewId = viewId;
    const lastHeight = Number(heights.get(viewId)) || undefined;
    this.state = new Store<SessionState>({ status: "loading", modes: [], seat: "inline", lastHeight });
  }

  update(change: Partial<SessionState>): void {
    this.state.set({ ...this.state.get(), ...change });
  }

  /** Starts the app when it is needed, and closes it when the returned function is called. */
  mount(container: HTMLElement, thread: AppMount["thread"]): () => void {
    this.#home = { container, thread };
    this.#stopWaiting = whenNear(container, this.start);
    return () => {
      this.#home = undefined;
      void this.#end();
    };
  }

  setCall(call: AppMount["call"]): void {
    this.#call = call;
    if (call) this.#app?.setCall(call);
    if (call?.phase !== "writing" && call?.phase !== "calling") return;
    this.wasLive = true;
    // StrictMode unmounts and mounts again first.
    queueMicrotask(this.start);
  }

  setMode(mode: Mode, fixed?: boolean): void {
    this.#placement = { mode, fixed };
    this.#app?.setPlacement(this.#placement);
  }

  start = (): void => {
    if (this.#app || !this.#home || this.state.get().status === "closed") return;
    this.#stopWaiting?.();
    const release = takePriority();
    const app: AppHandle = startApp({
      ...this.#home,
      viewId: this.viewId,
      chat: this.chat,
      call: this.#call,
      requestMode: (...request) => this.requests?.requestMode?.(...request) ?? "inline",
      onEscape: () => this.requests?.onEscape?.(),
      onChange: (next) => {
        if (next.status !== "loading") release();
        if (this.#app !== app) return;
        const { seat, fullscreen, lastHeight, title, serverTitle } = this.state.get();
        if (next.height && next.height !== lastHeight) heights.set(this.viewId, next.height);
        this.state.set({ title, serverTitle, ...next, seat, fullscreen, lastHeight: next.height ?? lastHeight });
      },
    });
    this.#app = app;
    app.setPlacement(this.#placement);
  };

  restart = async (): Promise<void> => {
    this.update({ status: "loading", failure: undefined, consent: undefined, ask: undefined, height: undefined });
    await this.#end();
    this.start();
  };

  close = (): Promise<void> => {
    this.update({ status: "closed", failure: undefined, consent: undefined, ask: undefined });
    return this.#end();
  };

  async #end(): Promise<void> {
    const app = this.#app;
    this.#app = undefined;
    this.#stopWaiting?.();
    if (app) this.#closing = app.close();
    await this.#closing;
  }
}
