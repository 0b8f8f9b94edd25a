/**
 * What the runtime and the chat say to each other, on top of CopilotKit's routes. Types only, so
 * that the browser can import this file at no cost.
 */

export type * from "./apps.ts";
export type * from "./asks.ts";
export type * from "./servers.ts";
export type * from "./threads.ts";
export type * from "./turns.ts";
export type * from "./views.ts";
export type * from "./workspaces.ts";
