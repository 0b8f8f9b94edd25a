import type { BuildOptions } from "@oriel/app-kit/build";
import type { ConsumerOptions, ProviderOptions, WatchOptions } from "@oriel/app-kit/live-state";
import type { useLiveState } from "@oriel/app-kit/live-state/react";
import type { LiveStateOptions, LiveToolsOptions, WebSocketServerOptions } from "@oriel/app-kit/live-state/server";
import type { AppProvider } from "@oriel/app-kit/react";
import type {
  AppOptions,
  BuiltInOptions,
  defineAction,
  IssuerOptions,
  View,
  WizardExtras,
} from "@oriel/app-kit/server";
import type { CanvasProps, NativeHostOptions, WidgetProps } from "@oriel/canvas";
import type { CanvasServerOptions, DatasetConfig } from "@oriel/canvas/server";
import type * as Chat from "@oriel/react";
import type { OrielPopupProps } from "@oriel/react/popup";
import type * as Shell from "@oriel/react/shell";
import type { OrielOptions, ServerConfig } from "@oriel/runtime";
import type { WorkspacesOptions } from "@oriel/runtime/workspaces";
import type { AnchorHTMLAttributes } from "react";

type Keys<Type> = Type extends object ? keyof Type : never;
type Field<Type, Name extends string> = Type extends { [Key in Name]?: infer Value } ? Value : never;
type Argument<Fn> = Fn extends (first: infer First, ...rest: never[]) => unknown ? First : never;

/** The type behind each row of docs/options.md, by the text of the row's first cell. */
interface Types {
  createOriel: OrielOptions;
  "A server": ServerConfig;
  "A server's oauth": Field<ServerConfig, "oauth">;
  "A server's allow and sampling": ServerConfig["allow" | "sampling"];
  OrielProvider: Chat.OrielProviderProps;
  "OrielChat, besides those": Omit<Chat.OrielChatProps, keyof Chat.OrielProviderProps>;
  "OrielPopup, besides the chat's": Omit<OrielPopupProps, keyof Chat.OrielChatProps>;
  components: Chat.Components;
  "The chat's parts":
    | Chat.OrielRootProps
    | Chat.OrielRowProps
    | Argument<typeof Chat.OrielTranscript | typeof Chat.OrielComposer | typeof Chat.OrielThreadList>;
  AppView: Chat.AppViewProps;
  OrielDock: Chat.OrielDockProps;
  createCanvasServer: CanvasServerOptions;
  "Its viewer and limits": CanvasServerOptions["viewer" | "limits"];
  "A dataset": DatasetConfig;
  "A column": NonNullable<DatasetConfig["columns"]>[string];
  "A format": NonNullable<DatasetConfig["columns"]>[string]["format"];
  createNativeHost: NativeHostOptions;
  Canvas: CanvasProps;
  "A widget of your own": WidgetProps;
  createApp: AppOptions;
  defineAction: Argument<typeof defineAction>;
  "A view": View;
  buildView: BuildOptions;
  AppProvider: Argument<typeof AppProvider>;
  "signIn, built in": Omit<BuiltInOptions, "issuer">;
  "signIn, with your issuer": IssuerOptions;
  connect: WizardExtras;
  workspaces: WorkspacesOptions;
  "Its builtIn and schedules": WorkspacesOptions["builtIn" | "schedules"];
  "Its gateway": WorkspacesOptions["gateway"];
  OrielShell: Shell.OrielShellProps;
  "Its router and kit": Shell.ShellRouter | Shell.ShellKit;
  "The shell's parts":
    | Shell.ShellMainProps
    | Shell.ShellSidebarProps
    | Shell.ShellChatProps
    | Omit<Shell.ShellLinkProps, keyof AnchorHTMLAttributes<unknown>>;
  liveState: LiveStateOptions;
  useLiveState: Argument<typeof useLiveState>;
  Consumer: ConsumerOptions;
  Provider: ProviderOptions<unknown>;
  serveWebSocket: WebSocketServerOptions<unknown>;
  LiveTools: LiveToolsOptions;
  "project and watchProjection": WatchOptions;
}

/** Exactly the options of each row. */
export type OptionIndex = { [Row in keyof Types]: Record<Exclude<Keys<Types[Row]>, "children">, true> };
