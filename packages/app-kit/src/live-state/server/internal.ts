export { LiveSession } from "./live-session.ts";
export { viewActions } from "./view-actions.ts";
