import { createOrielRoute } from "@oriel/runtime/next";
import { demoModel } from "@oriel/runtime/testing";
import { identify } from "@/login";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = createOrielRoute({
  model: process.env.ORIEL_MODEL || demoModel(),
  identify,
  servers: {
    clock: {
      command: "node",
      args: ["node_modules/@modelcontextprotocol/server-basic-react/dist/index.js", "--stdio"],
    },
  },
});
