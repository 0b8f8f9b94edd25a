export { healthRoutes } from "./health-routes.ts";
export type { Holding, Shape } from "./holdings.ts";
export { type Expiring, retain, retentionDaysSchema } from "./retention.ts";
export { markFailed, traced, tracedToolCall, untraced, withTrace } from "./spans.ts";
export { type Keeper, keeperOf, type UserData, userData } from "./user-data.ts";
