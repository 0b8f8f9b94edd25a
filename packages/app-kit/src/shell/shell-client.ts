import type { App } from "@modelcontextprotocol/ext-apps";
import { z } from "zod";
import { SHELL } from "../client/wire.ts";
import { OrielError } from "../errors.ts";

export interface WorkspaceFile {
  id: string;
  filename: string;
  mimeType: string;
  size: number;
}

/** What a view can ask of a shell. A request that the host does not offer rejects with `unsupported`. */
export interface Shell {
  /** Whether the host offers a method, such as `"open"` or `"request-file"`. */
  offers(method: string): boolean;
  /** Shows a toast, where the host has any. It never rejects. */
  notify(level: "success" | "info" | "warning" | "error", title: string, description?: string): Promise<void>;
  /** Opens `conversation://<id>` in the chat, and any other address in the app that shows it. */
  open(uri: string): Promise<void>;
  openSettings(): Promise<void>;
  /** Lets the person choose files, which are stored in the workspace. */
  requestFiles(options?: { accept?: string; maxSize?: number; multiple?: boolean }): Promise<WorkspaceFile[]>;
  /** Stores files that were dropped on the view. Only the shell's Files app may. */
  uploadFiles(files: File[]): Promise<WorkspaceFile[]>;
  /** Downloads one of the workspace's files. Only the shell's Files app may. */
  saveFile(file: Pick<WorkspaceFile, "id" | "filename">): Promise<void>;
}

/** The person may take their time over a choice, and a large file over its upload. */
const PATIENT = { timeout: 3_600_000 };

const isOffered = (app: App | undefined, method: string) =>
  SHELL + method in (app?.getHostCapabilities()?.experimental ?? {});

export function tellShell(app: App | undefined, method: string, params: Record<string, unknown>): void {
  if (isOffered(app, method)) app?.notification({ method: SHELL + method, params }).catch(() => {});
}

export function shellOf(app: App | undefined): Shell {
  async function ask(method: string, params: Record<string, unknown> = {}): Promise<WorkspaceFile[]> {
    if (!app || !isOffered(app, method)) throw new OrielError("unsupported", "This host cannot do that.");
    const answer = z.object({ files: z.array(z.custom<WorkspaceFile>()).default([]) });
    return (await app.request({ method: SHELL + method, params }, answer, PATIENT)).files;
  }
  return {
    offers: (method) => isOffered(app, method),
    async notify(level, title, description) {
      // A shell refuses longer ones.
      const texts = { title: title.slice(0, 120), description: description?.slice(0, 500) };
      await ask("notify", { level, ...texts }).catch(() => {});
    },
    open: async (uri) => void (await ask("open", { uri })),
    openSettings: async () => void (await ask("open-connector-settings")),
    requestFiles: (options) => ask("request-file", { ...options }),
    uploadFiles: (files) => ask("upload-files", { files }),
    saveFile: async ({ id, filename }) => void (await ask("save-file", { id, filename })),
  };
}

/** Passes on the keys that may be the shell's shortcuts, and hears where the shell wants the view to go. */
export function joinShell(app: App, onNavigate: (target: { id: string }) => void): void {
  app.setNotificationHandler(`${SHELL}navigate`, { params: z.object({ id: z.string() }) }, onNavigate);
  addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, altKey, defaultPrevented }) => {
    if (!defaultPrevented && (ctrlKey || metaKey))
      tellShell(app, "keydown", { key, ctrlKey, metaKey, shiftKey, altKey });
  });
}
