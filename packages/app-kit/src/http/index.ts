export { type ApiEnv, createApi, requireUser } from "./create-api.ts";
export { type ExpressMiddleware, toExpress } from "./express.ts";
export { originGuard, ownHosts } from "./origin-guard.ts";
export { renderPage } from "./page.ts";
export { readJson } from "./read-json.ts";
export { type HttpAnswer, sendRequest } from "./send-request.ts";
