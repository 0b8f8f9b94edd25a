import type { AppFailure } from "@oriel/runtime/wire";
import type { Chat } from "../thread/chat.ts";
import type { AskAnswer, AskRow } from "../thread/rows.ts";
import type { Thread } from "../thread/thread.ts";

/** The protocol's display modes. */
export type DisplayMode = "inline" | "fullscreen" | "pip";

export interface Placement {
  mode: DisplayMode | "docked";
  /** Caps the inline height. The default is 720. */
  maxHeight?: number;
  /** Inline, but with the height that the page gives it. */
  fixed?: boolean;
}

/** The tool call that an app shows. */
export interface AppCall {
  toolCallId: string;
  phase: "writing" | "calling" | "done" | "failed" | "stopped";
  /** The JSON of its arguments, as far as the model has written it. */
  args: string;
  /** The turn's calls of the same view before this one. */
  earlier?: readonly AppCall[];
}

/** Something that the person has to allow. With `tool`, it is the assistant that wants to use one of the app's tools. */
export interface Consent {
  kind: "message" | "link" | "download" | "tool" | "sampling";
  text: string;
  answer(allowed: boolean): void;
}

/** A question that one of the app's own calls has raised. */
export interface AppAsk {
  row: AskRow;
  onAnswer(answer: AskAnswer): Promise<void>;
}

export interface AppState {
  /** A failed app keeps its frame, and is ready after all if it was only slow. `closed` is at its own request. */
  status: "loading" | "ready" | "failed" | "closed";
  failure?: AppFailure;
  /** The title of the tool that opened it. */
  title?: string;
  serverTitle?: string;
  /** The tool's result in words, for when the app cannot show it. */
  text?: string;
  bordered?: boolean;
  /** The outside addresses that it declared. */
  domains?: string[];
  consent?: Consent;
  ask?: AppAsk;
  /** The newest thing that the sandbox refused. */
  blocked?: string;
  /** The inline height, settled and capped. */
  height?: number;
  /** The modes that the app declared. Any app can be docked. */
  modes: readonly DisplayMode[];
  /** The mode that it would like to start in. */
  wantedMode?: DisplayMode;
}

export interface AppMount {
  viewId: string;
  chat: Chat;
  /** The thread that the app was opened in, whichever is on screen later. Absent outside a conversation. */
  thread?: Thread;
  /** The frame fills this. React must put nothing in it, so that no render can reload the app. */
  container: HTMLElement;
  call?: AppCall;
  onChange(state: AppState): void;
  /** The app asks for a mode that it declared. Returns the mode that it gets. Without this, apps are inline only. */
  requestMode?(mode: DisplayMode, gesture: boolean): Placement["mode"];
  /** Escape was pressed in the app, which did not use it. */
  onEscape?(): void;
}

export interface AppHandle {
  setCall(call: AppCall): void;
  setPlacement(placement: Placement): void;
  /**
   * Sends the teardown, waits briefly and removes the frame. `onChange` is not called again. Call it while the
   * container is still in the document, as in the clean-up of a layout effect.
   */
  close(): Promise<void>;
}
