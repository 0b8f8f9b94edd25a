export { nodeWebSocketTransport, streamConnection, unixSocketTransport } from "../consumer/node-transports.ts";
export { serveUnixSocket, serveWebSocket, type WebSocketServerOptions } from "../provider/node-servers.ts";
export { type ActionCall, type ActionRequest, LiveTools, type LiveToolsOptions } from "../tools/live-tools.ts";
export { liveState } from "./live-state.ts";
export type { LiveStateOptions } from "./options.ts";
export { type DirectSocket, userOfSocket } from "./socket-token.ts";
