// Every service with all that it can serve. The tests of access open it in their own process, those of input in another.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSecretLogin, listen } from "@oriel/app-kit/connect";
import { action, Provider } from "@oriel/app-kit/live-state";
import { liveState, serveWebSocket, userOfSocket } from "@oriel/app-kit/live-state/server";
import { createApp, defineAction, stateKey } from "@oriel/app-kit/server";
import { createCanvasServer } from "@oriel/canvas/server";
import { createOriel } from "@oriel/runtime";
import { scriptedModel } from "@oriel/runtime/testing";
import { workspaces } from "@oriel/runtime/workspaces";
import express from "express";
import { z } from "zod";

const userOf = (id) => (["ann", "bob", "cat", "eve"].includes(id) ? { id, name: id } : null);

/** A message that starts with `[{"tool"` lists the model's calls. */
function script({ userText, results }) {
  if (results.length > 0 || !/^\[\{"tool".*\]$/s.test(userText)) return { text: "Done." };
  return { calls: JSON.parse(userText) };
}

const notes = stateKey("notes", z.object({ texts: z.array(z.string()) }).default({ texts: [] }));
const onNotes = (audience, effect, input, run) =>
  defineAction({ title: "Notes", description: "Works on notes.", audience, effect, input: z.object(input), run });
const actions = {
  list_notes: onNotes(["model", "app"], "read", {}, (_, { state }) => state.get(notes)),
  add_note: onNotes(["model", "app"], "write", { text: z.string() }, ({ text }, { state }) =>
    state.update(notes, ({ texts }) => ({ texts: [...texts.slice(0, 1), text] })),
  ),
  clear_notes: onNotes(["human"], "destructive", {}, (_, { state }) => state.update(notes, () => ({ texts: [] }))),
};

async function openNotes(shared, folder) {
  const directory = join(folder, "view");
  mkdirSync(directory);
  for (const name of ["viewer.js", "viewer.css"]) writeFileSync(join(directory, name), "/* Empty. */");
  const ring = action({ params: z.object({ times: z.number() }), run: () => ({ isRung: true }) });
  const tree = () => ({ id: "bell", type: "root", actions: { ring } });
  const provider = new Provider({ id: "bell", name: "Bell", tree, logger: shared.logger });
  const direct = { secret: "a secret for tests, of more than 32 characters" };
  const socket = await serveWebSocket(provider, { authorize: (request) => userOfSocket(request, direct) });
  direct.url = socket.url;
  const app = await createApp({
    ...shared,
    name: "notes",
    title: "Notes",
    description: "Keeps notes.",
    basePath: "/api/notes",
    actions,
    views: { main: { directory } },
    live: liveState({ provider: ({ user }) => provider.transport(user), direct }),
  });
  return { app, socket };
}

/** `board` and `crm` are the addresses of two partners, of which the second needs a sign-in. */
export async function openProduct({ database, folder, board, crm }, logger) {
  const shared = { database, logger, identify: ({ headers }) => userOf(headers.get("x-user")) };
  const datasets = { sales: { file: join(import.meta.dirname, "../../browser/canvas-ui/sales.csv") } };
  const canvas = await createCanvasServer({ ...shared, datasets });
  const { app, socket } = await openNotes(shared, folder);
  const login = await createSecretLogin({ database, title: "Notes", users: [userOf("bob")], basePath: "/api/notes" });

  const entry = (id, url) => ({
    name: `com.example/${id}`,
    remotes: [{ type: "streamable-http", url }],
    _meta: {
      "ai.nimblebrain/host": { placements: [{ slot: "sidebar.apps", resourceUri: "ui://board/main.html", route: id }] },
    },
  });
  const oriel = await createOriel({
    ...shared,
    model: scriptedModel(script),
    encryptionKey: "a key for tests, of more than 32 characters",
    audit() {},
    servers: { board: { url: board, sampling: { requestsPerMinute: 10_000 } }, crm: { url: crm } },
    workspaces: workspaces({
      installByAddress: true,
      userOf,
      catalogue: [entry("wiki", board), entry("other", board), entry("roster", crm)],
      people: { search: () => [], find: ({ id }) => (id === "bob" || id === "cat" ? { id } : null) },
    }),
  });

  const site = await listen(express().use(oriel.express(), canvas.express(), app.express(), login.express()), 0);
  canvas.attach(site.server);
  return {
    url: site.url,
    secret: login.secrets[0].secret,
    async close() {
      await site.close();
      await Promise.all([oriel.close(), canvas.close(), app.close(), socket.close(), login.close()]);
    },
  };
}
