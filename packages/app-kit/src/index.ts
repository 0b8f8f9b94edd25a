export { OrielError } from "./errors.ts";
export type { Logger } from "./logger.ts";
export type { Identify, User } from "./user.ts";
