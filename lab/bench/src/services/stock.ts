import { format } from "node:util";
import { BuiltInAgent, CopilotRuntime } from "@copilotkit/runtime/v2";
import { createCopilotExpressHandler } from "@copilotkit/runtime/v2/express";
import { scriptedModel } from "@oriel/runtime/testing";
import express from "express";
import { BASE_PATH, type HostOptions } from "./host-options.ts";
import { listen, type Service } from "./listen.ts";
import { script } from "./script.ts";

/** What stock prints for each event that it could not write, once a page has closed. A real failure names its error. */
const READER_LEFT = [
  "Error running agent: undefined",
  "Error stack: No stack trace",
  "Error details: { name: 'Unknown', message: 'undefined', cause: undefined }",
];

/** Stock CopilotKit at its lightest: threads in memory, no login and no CORS. */
export function start({ partners, page }: HostOptions): Promise<Service> {
  const print = console.error;
  console.error = (...parts) => READER_LEFT.includes(format(...parts)) || print(...parts);
  const runtime = new CopilotRuntime({
    agents: { default: new BuiltInAgent({ model: scriptedModel(script) }) },
    mcpApps: { servers: Object.entries(partners).map(([serverId, url]) => ({ type: "http", url, serverId })) },
    threads: { access: "open" },
  });
  const app = express().use(createCopilotExpressHandler({ runtime, basePath: BASE_PATH, cors: false }));
  if (page) app.use(express.static(page));
  return listen(app);
}
