// What a snippet in the docs may use without declaring it. Not a .d.ts, in which a broken import would become `any`.
import type { Server } from "node:http";
import type { McpServer } from "@modelcontextprotocol/server";
import type * as LiveState from "@oriel/app-kit/live-state";
import type * as AppKit from "@oriel/app-kit/server";
import type * as CanvasUi from "@oriel/canvas";
import type * as Canvases from "@oriel/canvas/server";
import type * as Chat from "@oriel/react";
import type * as Shell from "@oriel/react/shell";
import type * as Runtime from "@oriel/runtime";
import type * as Workspaces from "@oriel/runtime/workspaces";
import type { Express } from "express";
import type { Pool } from "pg";
import type { ComponentType } from "react";

type User = Runtime.User;

declare global {
  // Oriel's own, for a page that has shown the import already.
  const createOriel: typeof Runtime.createOriel;
  const workspaces: typeof Workspaces.workspaces;
  const createCanvasServer: typeof Canvases.createCanvasServer;
  const createApp: typeof AppKit.createApp;
  const createNativeHost: typeof CanvasUi.createNativeHost;
  const Canvas: typeof CanvasUi.Canvas;
  const OrielChat: typeof Chat.OrielChat;
  const OrielShell: typeof Shell.OrielShell;

  // What an earlier snippet made.
  const oriel: Runtime.Oriel;
  const canvas: Canvases.CanvasServer;
  const host: CanvasUi.CanvasHost;
  const dashboardId: string;
  const provider: LiveState.Provider;
  const Gauge: ComponentType<CanvasUi.WidgetProps>;
  const openShop: typeof import("../../examples/shopping/app.ts").openShop;
  const Basket: typeof import("../../examples/shopping/basket.tsx").default;

  // The reader's options.
  const model: string;
  const identify: Runtime.Identify;
  const servers: Record<string, Runtime.ServerConfig>;
  const datasets: Record<string, Canvases.DatasetConfig>;
  const options: Runtime.OrielOptions;
  const appOptions: AppKit.AppOptions;
  const url: string;
  const secret: string;

  // The reader's product.
  const app: Express;
  const server: Server;
  const pool: Pool;
  const user: User;
  const users: { find(id: string): Promise<User | null> };
  const orders: { of(userId: string): Promise<{ total: number }[]>; removeAllOf(userId: string): Promise<void> };
  const helpdesk: { ticketsOf(userId: string, options: { signal: AbortSignal }): Promise<object[]> };
  const teamId: string;
  function createCrewServer(user: User): McpServer;
  function tokenFor(user: User): string;
  function organisationOf(user: User): string;
  function teamIdsOf(userId: string): Promise<number[]>;
  function teamsOf(userId: string): Promise<{ id: string; slug: string; name: string; role: "admin" | "member" }[]>;
  function colleaguesOf(user: User): {
    matching(search: string): Promise<{ id: string; name: string }[]>;
    byId(id: string): Promise<{ id: string; name: string } | null>;
  };
  function useLocation(): { pathname: string; search: string };
  function useNavigate(): (to: string, options?: { replace?: boolean }) => void;
}
