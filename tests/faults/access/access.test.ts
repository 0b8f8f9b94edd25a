import { expect, onTestFinished, test } from "vitest";
import { rowsOf } from "../../../packages/runtime/test/support/database.ts";
import { scratchFile } from "../../../packages/runtime/test/support/serve.ts";
import { openProduct } from "./product.js";
import { routesOf } from "./routes.ts";
import { inOrder, type Route, type Rule, requestOf } from "./row.ts";
import { joinCanvas, openSocket, PROVIDER_MESSAGES, providerAddress, ticketOf } from "./sockets.ts";
import { callTool, type Tool, toolsOf } from "./tools.ts";
import { type Answer, isRefused, rpc, send } from "./wire.ts";
import { BUILT_IN, CANVAS, CHAT, furnish, NOTES, OPS, PRIVATE, SALES, surroundings, type World } from "./world.ts";

/** A user, or "" for nobody, and the place from which they ask. */
type Asker = [user: string, base?: string];

interface Trial extends Rule {
  label: string;
  isInWorkspace: boolean;
  status?: number;
  ask(...asker: Asker): Promise<Answer>;
}

const HIDDEN = new RegExp(`${PRIVATE}|${btoa(PRIVATE).slice(0, 24)}`);

function ofRoute({ url }: World, row: Route): Trial {
  const sent = requestOf(row);
  const isInWorkspace = /\/(w|mcp)\/:slug/.test(row.route) && !row.route.includes("/connect/clients");
  const moved = (base: string) => sent.path.replace(OPS, base).replace("/mcp/ops", `/mcp/${base.split("/").at(-1)}`);
  return {
    ...row,
    label: row.route,
    isInWorkspace,
    ask: (user, base = OPS) => send(url, user, { ...sent, path: moved(base) }),
  };
}

const ofTool = (world: World, tool: Tool): Trial => ({
  ...tool,
  label: `${tool.server} ${tool.name} (${tool.way})`,
  isInWorkspace: BUILT_IN.includes(tool.server),
  ask: (user, base) => callTool(world, user, tool, base),
});

/** Those who must be refused. */
function strangersTo({ access, isInWorkspace, label }: Trial): Asker[] {
  if (access === "public") return [];
  if (access === "user") return [[""]];
  const outside: Asker[] = [[""], ["eve"]];
  if (!isInWorkspace || access === "member") return outside;
  if (access === "common") return [...outside, ["bob", SALES]];
  if (access === "owner")
    return [...outside, ["ann"], ["bob", SALES], ...(label.includes(":slug") ? [["bob", CHAT] as Asker] : [])];
  // Ann is an admin of Sales too, where what she names is not.
  const namesOne = /:slug\/.*:|POST .*\/apps$/.test(label) && !/^PUT .*members/.test(label);
  return [...outside, ["bob"], ...(namesOne ? [["ann", SALES] as Asker] : [])];
}

/** Those who get an answer, and in it nothing of Bob's. */
function neighboursTo({ access, order }: Trial): Asker[] {
  if (access === "member") return [["ann"], ["bob", SALES]];
  // What can be used only once is left for the last round.
  return access === "user" && !order ? [["eve"]] : [];
}

async function expectSocketsGuarded(world: World): Promise<void> {
  const ticket = await ticketOf(world);
  const bob = await joinCanvas(world, { ticket });
  const { dashboardId } = await world.json("eve", `${CANVAS}/actions/canvas_create`, { title: "Eve's" });
  const eve = await joinCanvas(world, { ticket: await ticketOf(world, "eve", dashboardId) });
  const others = [
    await joinCanvas(world, {}),
    await joinCanvas(world, { ticket }),
    await joinCanvas(world, { ticket: world.dashboardId }),
  ];
  expect([bob, eve, ...others].map(({ isAdmitted }) => isAdmitted)).toEqual([true, true, false, false, false]);

  eve.socket.send(`42${JSON.stringify(["join", world.dashboardId])}`);
  const filters = [{ source: "region", where: [{ column: "region", in: ["south"] }] }];
  await world.json("bob", `${CANVAS}/actions/canvas_set_variables`, { dashboardId: world.dashboardId, filters });
  expect(await bob.next(/^42/)).toBe('42["changed"]');
  // The answer comes after whatever was sent to her before.
  await new Promise((resolve) => eve.socket.once("pong", resolve).ping());
  expect([eve, ...others].flatMap(({ heard }) => heard).join()).not.toContain("changed");

  const address = await providerAddress(world);
  const provider = await openSocket(address);
  for (const message of PROVIDER_MESSAGES) provider.socket.send(JSON.stringify(message));
  expect(await provider.next(/"id":"i"/)).toContain("isRung");
  for (const forged of [address.split("?")[0], address.replace(/=./, "=x")])
    expect((await openSocket(forged)).heard).toEqual([]);
}

/** A token opens the address that it was given for, and nothing else. */
async function expectTokensConfined({ url, clients }: World): Promise<void> {
  const addresses = { [CHAT]: `${CHAT}/mcp/ops`, [CANVAS]: `${CANVAS}/mcp`, [NOTES]: `${NOTES}/mcp` };
  for (const [service, { access_token }] of Object.entries(clients)) {
    for (const path of [
      ...Object.values(addresses),
      `${CHAT}/mcp/sales`,
      `${NOTES}/actions/list_notes`,
      `${CHAT}/views`,
    ]) {
      const headers = { authorization: `Bearer ${access_token}` };
      const { status } = await send(url, "", {
        method: "POST",
        path,
        headers,
        body: JSON.stringify(rpc("tools/list")),
      });
      expect.soft(status, `${service}'s token at ${path}`).toBe(path === addresses[service] ? 200 : 401);
    }
  }
}

test("every route, tool and socket serves those whom it should, and for anybody else shows and changes nothing", async () => {
  const database = scratchFile("oriel.db");
  const errors: string[] = [];
  const logger = { info() {}, warn() {}, error: (message: string) => errors.push(message) };
  const product = await openProduct(await surroundings(database), logger);
  onTestFinished(product.close);
  const world = await furnish(product);
  const routes = routesOf(world);
  const tools = await toolsOf(world);
  const trials = inOrder([...routes.map((row) => ofRoute(world, row)), ...tools.map((tool) => ofTool(world, tool))]);
  await expectSocketsGuarded(world);
  await expectTokensConfined(world);

  async function attempt(trial: Trial, asker: Asker) {
    const answer = await trial.ask(...asker);
    return {
      ...answer,
      label: `${trial.label} by ${asker.join(" at ") || "nobody"}: ${answer.status} ${answer.text.slice(0, 300)}`,
    };
  }
  // Less what the runtime notes in its own time, and the proofs that anybody may fetch for a call of their own.
  const stored = () =>
    Object.entries(rowsOf(database))
      .filter(([table]) => !/lifecycle_intents|entry_points|proofs/.test(table))
      .flatMap(([table, rows]) => rows.map((row) => `${table} ${JSON.stringify(row)}`));

  const before = stored();
  for (const trial of trials) {
    for (const asker of strangersTo(trial)) {
      const answer = await attempt(trial, asker);
      if (!asker[0]) expect.soft(answer.status, answer.label).toBe(401);
      else if (!trial.isQuiet) expect.soft(isRefused(answer), answer.label).toBe(true);
      expect.soft([200, 204, 401, 403, 404], answer.label).toContain(answer.status);
      expect.soft(answer.text, answer.label).not.toMatch(HIDDEN);
    }
  }
  expect.soft(stored()).toEqual(before);

  for (const trial of trials) {
    for (const asker of neighboursTo(trial)) {
      const answer = await attempt(trial, asker);
      expect.soft(isRefused(answer), answer.label).toBe(false);
      expect.soft(answer.text, answer.label).not.toMatch(HIDDEN);
    }
  }
  const after = new Set(stored());
  expect.soft(before.filter((row) => HIDDEN.test(row) && !after.has(row))).toEqual([]);

  for (const trial of trials) {
    const answer = await attempt(trial, [{ public: "", admin: "ann" }[trial.access as string] ?? "bob"]);
    if (trial.status) expect.soft(answer.status, answer.label).toBe(trial.status);
    else expect.soft(isRefused(answer), answer.label).toBe(false);
    if (trial.access === "public") expect.soft(answer.text, answer.label).not.toMatch(HIDDEN);
    if (trial.access === "public") expect.soft(trial.reason, trial.label).toBeTruthy();
  }
  expect(stored().filter((row) => /"t[01]"|"wiki"/.test(row))).toEqual([]);
  expect(errors).toEqual([]);
}, 120_000);
