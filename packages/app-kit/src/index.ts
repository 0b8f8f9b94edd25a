export { canonicalJson } from "./canonical-json.ts";
export { messageOf, OrielError, publicError, shuttingDown } from "./errors.ts";
export { consoleLogger, type Logger } from "./logger.ts";
export { OpenLimit } from "./open-limit.ts";
export { parseInput } from "./parse-input.ts";
export { RateLimit } from "./rate-limit.ts";
export { callable, refuseUnsetDatabase, serviceOptions } from "./service-options.ts";
export { checkedUser, type Identify, type User } from "./user.ts";
export { keyOfUser } from "./user-key.ts";
