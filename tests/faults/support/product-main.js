// A product on the built packages. It loads, then waits for its options, so that it can be started ahead of time.
import { once } from "node:events";
import { join } from "node:path";
import { listen } from "@oriel/app-kit/connect";
import { createApp, defineAction, stateKey } from "@oriel/app-kit/server";
import { createCanvasServer } from "@oriel/canvas/server";
import { createOriel } from "@oriel/runtime";
import { scriptedModel } from "@oriel/runtime/testing";
import { workspaces } from "@oriel/runtime/workspaces";
import express from "express";
import { z } from "zod";

process.on("disconnect", () => process.exit(1));
process.send("loaded");
const [options] = await once(process, "message");

/** A message that is a JSON list holds the model's answers for that turn, whose text may `repeat`. Any other is echoed. */
function script({ userText, messages }) {
  if (!userText.startsWith("[{")) return { text: `You said: ${userText}` };
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  const rounds = turn.filter(({ role }, index) => role === "tool" && turn[index - 1].role !== "tool").length;
  const { repeat = 1, ...step } = JSON.parse(userText)[rounds] ?? { text: "Done." };
  return { ...step, text: step.text?.repeat(repeat) };
}

const userOf = (id) => (id ? { id, name: id } : null);
const shared = {
  database: options.database,
  identify: ({ headers }) => userOf(headers.get("x-user") ?? /user=(\w+)/.exec(headers.get("cookie") ?? "")?.[1]),
};

const notes = stateKey("notes", z.object({ texts: z.array(z.string()) }).default({ texts: [] }));
const action = { audience: ["model", "app"], description: "Works on the user's notes." };
const actions = {
  list_notes: defineAction({
    ...action,
    title: "List the notes",
    input: z.object({}),
    effect: "read",
    run: (_, { state }) => state.get(notes),
  }),
  add_note: defineAction({
    ...action,
    title: "Add a note",
    input: z.object({ text: z.string() }),
    effect: "write",
    run: ({ text }, { state }) => state.update(notes, ({ texts }) => ({ texts: [...texts, text] })),
  }),
};

const datasets = { sales: { file: join(import.meta.dirname, "../../browser/canvas-ui/sales.csv") } };
const canvas = await createCanvasServer({ ...shared, datasets, ...options.canvas });
const about = { name: "notes", title: "Notes", description: "Keeps notes.", basePath: "/api/notes" };
const app = await createApp({ ...shared, ...about, actions, ...options.app });
const oriel = await createOriel({
  ...shared,
  model: scriptedModel(script),
  encryptionKey: "a key for tests, which all their processes share",
  audit() {},
  workspaces: workspaces({ userOf, ...options.workspaces }),
  ...options.oriel,
});

const routes = express().use(oriel.express(), canvas.express(), app.express());
if (options.pages) routes.use(express.static(options.pages));
const site = await listen(routes, options.port ?? 0);
canvas.attach(site.server);

process.on("SIGTERM", async () => {
  await oriel.close();
  await Promise.all([canvas.close(), app.close(), site.close()]);
  // Nothing else may keep the process alive.
  process.channel.unref();
});
process.send(site.url);
