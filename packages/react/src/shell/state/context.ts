import type { FacetList, InstalledApp, WorkspaceList, WorkspaceSummary } from "@oriel/runtime/wire";
import { createContext, type ReactNode, useContext } from "react";
import type { RuntimeClient } from "../../core/runtime-client.ts";
import type { Screen } from "./apps.ts";
import type { ChatPanelState, Panel } from "./panels.ts";
import type { Remote } from "./remote.ts";
import type { Route, ShellPage } from "./route.ts";
import type { ShellToast } from "./toasts.ts";

export interface NavigateOptions {
  /** Another workspace's slug. */
  workspace?: string;
  replace?: boolean;
}

interface Navigation {
  href(page: ShellPage, options?: NavigateOptions): string;
  navigate(page: ShellPage, options?: NavigateOptions): void;
}

/** What holds with or without a workspace. */
export interface Frame extends Navigation {
  /** For the routes that are outside every workspace. */
  client: RuntimeClient;
  list: Remote<WorkspaceList>;
  route: Route;
  location: string;
  logo?: ReactNode;
  /** No router of the product's is there to set the document's title. */
  ownsPage: boolean;
  toast(toast: ShellToast): void;
}

export interface Crumb {
  label: string;
  /** The last crumb leads nowhere. The others have a `page`, or an `open` that moves inside the app. */
  page?: ShellPage;
  open?(): void;
}

export interface Shell extends Navigation {
  workspace: WorkspaceSummary;
  workspaces: readonly WorkspaceSummary[];
  /** Undefined until they have loaded. */
  apps?: readonly InstalledApp[];
  page: Route["page"];
  /** The app on screen. */
  screen?: Screen;
  /** Root first. The last is the screen's title. */
  crumbs: readonly Crumb[];
  toast(toast: ShellToast): void;
}

/** What the shell's own parts need besides. */
export interface Space extends Shell, Omit<WorkspaceList, "workspaces"> {
  installed: Remote<InstalledApp[]>;
  facets: Remote<FacetList>;
  screens: ReadonlyMap<string, Screen>;
  /** The last request to move inside an app, by the key of its screen. */
  move?: { key: string; to: { id: string } };
  /** Drops the trail of an app that has been closed. */
  forget(view: string): void;
}

export const FrameContext = createContext<Frame | null>(null);
export const SpaceContext = createContext<Space | null>(null);
/** Apart from the rest, so that dragging the chat's edge does not render the pages. */
export const PanelsContext = createContext<{ chat: ChatPanelState; drawer: Panel } | null>(null);

function inside<T>(value: T | null): T {
  if (!value) throw new Error("The shell's parts and hooks work only inside <OrielShell>. Pass them as its children.");
  return value;
}

export const useFrame = () => inside(useContext(FrameContext));
export const useSpace = () => inside(useContext(SpaceContext));

/** The open workspace, its apps and the screen, with the means to go elsewhere. */
export const useShell = (): Shell => useSpace();

/** Whether the chat and the drawer are open. */
export const useShellPanels = () => inside(useContext(PanelsContext));
