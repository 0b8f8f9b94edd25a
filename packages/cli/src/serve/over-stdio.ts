import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import type { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { consoleLogger, publicError } from "@oriel/app-kit/internal";
import { createCanvasServer } from "@oriel/canvas/server";
import { EXIT } from "../exit-status.ts";
import { stopOnSignal } from "../stop-on-signal.ts";
import { OWNER, openCanvas, type ServeFlags, TITLE } from "./open-canvas.ts";

// Whoever started the process is its owner, and nothing is served over HTTP.
const identify = () => null;

async function load(flags: ServeFlags, onChange: () => void) {
  const { canvas } = await openCanvas(flags, { identify });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "oriel-serve", version: "0.1.0" });
  client.setNotificationHandler("notifications/resources/list_changed", onChange);
  await canvas.mcpServer({ user: OWNER }).connect(far);
  await client.connect(near);
  return { canvas, client };
}

/**
 * Clients give up on a server that is slow to start, and only a tool call needs the data. So a canvas with no data
 * answers everything else at once, and passes each call on to the real one when that has loaded.
 */
export async function serveOverStdio(flags: ServeFlags): Promise<void> {
  const front = await createCanvasServer({
    identify,
    title: TITLE,
    database: ":memory:",
    datasets: { none: { rows: () => [], columns: { none: { type: "string" } } } },
  });
  let server: Server | undefined;
  let loading: ReturnType<typeof load> | undefined;
  let loaded: Awaited<typeof loading>;

  /** After a failure it tries again, since the person may have mended the file. */
  async function ready() {
    loading ??= load(flags, () => void server?.sendResourceListChanged().catch(() => {})).catch((cause) => {
      const error = publicError(cause, consoleLogger, "Reading the data");
      console.error(`error: ${error.message}`);
      process.exitCode = EXIT.notStarted;
      loading = undefined;
      throw error;
    });
    loaded = await loading;
    process.exitCode = 0;
    return loaded;
  }

  const connection = serveStdio(() => {
    server = front.mcpServer({ user: OWNER });
    server.setRequestHandler("tools/call", ({ params: { name, arguments: given } }, { mcpReq: { signal } }) =>
      ready().then(
        ({ client }) => client.callTool({ name, arguments: given }, { signal }),
        // A person in a chat never sees standard error.
        ({ message }: Error) => ({ isError: true, content: [{ type: "text" as const, text: message }] }),
      ),
    );
    return server;
  });
  ready().catch(() => {});

  async function close() {
    // It lets running calls finish, and their answers need the connection.
    await loaded?.canvas.close();
    await Promise.all([connection.close(), front.close()]);
  }
  stopOnSignal(close);
  // The client has gone, and closing its connection cancels the calls that it left.
  process.stdin.once("end", () =>
    connection
      .close()
      .then(close)
      .then(() => process.exit()),
  );
}
