export { healthRoutes } from "./health-routes.ts";
export { markFailed, traced, tracedToolCall, untraced, withTrace } from "./spans.ts";
