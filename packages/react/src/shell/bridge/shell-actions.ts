import type { InstalledApp, Located, PlacementTarget, WorkspaceSummary } from "@oriel/runtime/wire";

interface AppNotice {
  level: "success" | "info" | "warning" | "error";
  title: string;
  description?: string;
  serverId: string;
  appTitle: string;
}

interface Crumb {
  id: string;
  label: string;
}

type Shortcut = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** What apps can make the shell do. The bridge has checked every value, and the app's right to ask. */
export interface ShellActions {
  toast(notice: AppNotice): void;
  open(place: Located): void;
  openSettings(serverId: string): void;
  openConversation(threadId: string): void;
  /** A placed app has sent a message. */
  showChat(): void;
  setTrail(serverId: string, target: PlacementTarget, trail: Crumb[]): void;
  /** To compare with the shell's own shortcuts. As a DOM event, it would let an app drive the page. */
  keydown(keys: Shortcut): void;
}

export interface Shell {
  workspace: WorkspaceSummary;
  /** Absent while they load. */
  apps?: readonly InstalledApp[];
  actions: ShellActions;
}
