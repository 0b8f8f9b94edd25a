import type { Server as HttpServer } from "node:http";
import type { Logger } from "@oriel/app-kit";
import { OpenLimit, publicError } from "@oriel/app-kit/internal";
import type { Database } from "@oriel/app-kit/internal/database";
import { Server } from "socket.io";
import type { Tables } from "../dashboards/tables.ts";
import { holderOf, Tickets } from "./tickets.ts";

const MAX_SOCKETS_OF_A_USER = 200;

interface SocketsOptions {
  database: Database<Tables>;
  path: string;
  logger: Logger;
}

/** One room for each dashboard. A socket hears only that something changed; the change is read with the user's login. */
export async function openSockets({ database: { sql, processes, address }, path, logger }: SocketsOptions) {
  const tickets = new Tickets(sql);
  const limit = new OpenLimit(MAX_SOCKETS_OF_A_USER, "dashboards open");
  const engines: Array<Server["engine"]> = [];
  const catchUp = () => void io.local.emit("changed");
  const relay = address
    ? await (await import("./postgres-relay.ts")).openRelay({ sql, address, path, logger, onListening: catchUp })
    : undefined;
  // It is made before any server is attached, because a process that has none still tells the others.
  const io: Server = new Server({ path, serveClient: false, connectTimeout: 10_000, adapter: relay?.adapter });
  processes.onGap(catchUp);

  io.use((socket, next) => {
    const { ticket } = socket.handshake.auth;
    tickets.spend(typeof ticket === "string" ? ticket : "").then(
      (dashboardId) => {
        if (!dashboardId) return next(new Error("You are not signed in."));
        const tooMany = limit.refusal(holderOf(ticket));
        if (tooMany) return next(tooMany);
        void socket.join(dashboardId);
        next();
      },
      (error) => next(new Error(publicError(error, logger, "Admitting a socket").message)),
    );
  });
  io.on("connection", (socket) => {
    const holder = holderOf(socket.handshake.auth.ticket);
    // Several may have been admitted at once.
    if (limit.refusal(holder)) socket.disconnect(true);
    else socket.once("disconnect", limit.hold(holder));
  });

  return {
    attach(http: HttpServer): void {
      io.attach(http, {
        // Polling would need each of a page's requests to reach the same process.
        transports: ["websocket"],
        maxHttpBufferSize: 1000,
        // The product may have WebSockets of its own.
        destroyUpgrade: false,
      });
      engines.push(io.engine);
    },

    /** Admits one socket to the dashboard's room. There is none when no server is attached, and the page then polls. */
    ticketFor: async (dashboardId: string, userId: string) =>
      engines.length > 0 ? tickets.issue(dashboardId, userId) : null,

    /** Tells one dashboard's room, or everybody, in every process. */
    changed: (dashboardId?: string) => void (dashboardId ? io.to(dashboardId) : io).emit("changed"),

    async close(): Promise<void> {
      // `io.close()` would close the product's HTTP server too.
      for (const engine of engines.splice(0)) engine.close();
      await io.sockets.adapter.close();
      await relay?.close();
    },
  };
}
