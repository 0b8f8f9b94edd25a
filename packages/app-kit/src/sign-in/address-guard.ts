export { isLoopback, publicOrigin } from "./addresses.ts";
export { checkedAddresses, guardedFetch, isInternalHost, type Network, pinningFetch } from "./guarded-fetch.ts";
export { publicUrlSchema } from "./options.ts";
