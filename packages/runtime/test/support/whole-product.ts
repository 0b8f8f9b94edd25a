import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createApp, defineAction, stateKey } from "@oriel/app-kit/server";
import { createCanvasServer } from "@oriel/canvas/server";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";
import { scratchFile } from "./serve.ts";

export const identify = ({ headers }: Request) => {
  const id = headers.get("x-user");
  return id ? { id, name: `Name of ${id}.` } : null;
};

const logger = { info() {}, warn() {}, error() {} };
const note = stateKey("note", z.string().default(""));

export const BOARD = {
  widgets: [{ id: "rows", type: "table", query: { dataset: "sales", columns: ["region"] } }],
};

/** A canvas whose one cell is too long for a host, so that an answer over MCP comes in pages. */
export async function startCanvas(options: object = {}) {
  const file = scratchFile("sales.csv");
  writeFileSync(file, `region,amount\nNorth,1\n${"South ".repeat(20_000)}.,2\n`);
  const datasets = { sales: { file, scope: () => "all" as const } };
  const canvas = await createCanvasServer({ identify, logger, database: ":memory:", datasets, ...options });
  onTestFinished(canvas.close);
  return canvas;
}

export async function startNotes(options: object = {}) {
  const write = defineAction({
    title: "Write",
    description: "Writes a note.",
    input: z.object({ text: z.string() }),
    audience: ["model", "app"],
    effect: "write",
    run: async ({ text }, { state }) => ({ text: await state.update(note, () => text) }),
  });
  const described = { name: "notes", title: "Notes", description: "Notes.", actions: { write } };
  const app = await createApp({ ...described, identify, logger, database: ":memory:", ...options });
  onTestFinished(app.close);
  return app;
}

/** Signs an outside client in as a user, and leaves a second consent page unanswered. */
export async function connectClient(
  service: { fetch(request: Request): Promise<Response> },
  user: string,
  resource: string,
) {
  const base = resource.replace(/\/mcp.*/, "");
  const send = (path: string, body?: string | URLSearchParams): Promise<Response> =>
    service.fetch(
      new Request(`${base}/oauth/${path}`, { method: body ? "POST" : "GET", body, headers: { "x-user": user } }),
    );
  const [redirect_uri, code_verifier] = ["https://client.example/back", "v".repeat(43)];
  const { client_id }: any = await (await send("register", JSON.stringify({ redirect_uris: [redirect_uri] }))).json();
  const challenge = { code_challenge: hash("sha256", code_verifier, "base64url"), code_challenge_method: "S256" };
  const asking = `authorize?${new URLSearchParams({ client_id, redirect_uri, resource, response_type: "code", ...challenge })}`;
  await send(asking);
  const [, ticket] = /name="ticket" value="([^"]+)"/.exec(await (await send(asking)).text())!;
  const { headers } = await send("consent", new URLSearchParams({ ticket, answer: "allow" }));
  const code = new URL(headers.get("location")!).searchParams.get("code")!;
  const grant = { grant_type: "authorization_code", client_id, redirect_uri, code_verifier, code };
  const { access_token: token }: any = await (await send("token", new URLSearchParams(grant))).json();
  const isAdmitted = async () =>
    (await service.fetch(new Request(resource, { headers: { authorization: `Bearer ${token}` } }))).status !== 401;
  expect(await isAdmitted()).toBe(true);
  return { token: token as string, isAdmitted };
}

export async function recordsIn(stream: ReadableStream<Uint8Array>): Promise<any[]> {
  const lines = (await new Response(stream).text()).split("\n");
  expect(lines.pop()).toBe("");
  return lines.map((line) => JSON.parse(line));
}
