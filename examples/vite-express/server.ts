import { createServer } from "node:http";
import { createOriel } from "@oriel/runtime";
import { demoModel } from "@oriel/runtime/testing";
import express from "express";
import { identify } from "./login.ts";

const app = express();
const server = createServer(app);

const oriel = await createOriel({
  model: process.env.ORIEL_MODEL || demoModel(),
  identify,
  servers: {
    clock: {
      command: "node",
      args: ["node_modules/@modelcontextprotocol/server-basic-react/dist/index.js", "--stdio"],
    },
  },
});
app.use(oriel.express());

if (process.argv.includes("--dev")) {
  const { createServer: createVite } = await import("vite");
  const vite = await createVite({ server: { middlewareMode: true, hmr: { server } } });
  app.use(vite.middlewares);
} else {
  app.use(express.static("dist"));
}

// Loopback only, for as long as the login is a stand-in.
const port = Number(process.env.PORT ?? 3000);
server.listen(port, "127.0.0.1", () => console.log(`Open http://localhost:${port}`));
