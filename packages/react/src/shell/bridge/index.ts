export { PlacedApp } from "./placed-app.tsx";
export type { ShellActions } from "./shell-actions.ts";
export { ShellBridge } from "./shell-bridge.tsx";
