export { canonicalJson } from "./canonical-json.ts";
export { messageOf, publicError, shuttingDown } from "./errors.ts";
export { consoleLogger } from "./logger.ts";
export { OpenLimit } from "./open-limit.ts";
export { parseInput } from "./parse-input.ts";
export { RateLimit } from "./rate-limit.ts";
export { callable, refuseUnsetDatabase, serviceOptions } from "./service-options.ts";
export { checkedUser } from "./user.ts";
export { keyOfUser } from "./user-key.ts";
