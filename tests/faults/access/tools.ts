// Every tool and action of the canvas, the built-in apps and a served app, with a valid input.
import type { Access, Rule } from "./row.ts";
import { type Answer, eventsIn, isRefused, jsonOf, rpc, runOf, send } from "./wire.ts";
import { BUILT_IN, CANVAS, DASHBOARD, NOTES, OPS, QUERY, TASK, type World } from "./world.ts";

/** Over `/mcp`, as a REST action, from a built-in app's view, or by the model in a turn. */
type Way = "mcp" | "rest" | "view" | "model";

export interface Tool extends Rule {
  /** The base path of a served app, or the id of a built-in one. */
  server: string;
  name: string;
  way: Way;
  input: unknown;
}

type Lines = Record<string, [Access, input: object, rule?: Partial<Rule>]>;

function linesOf({ dashboardId, pagesId, fileId, taskIds: [id, otherId], chats }: World): Record<string, Lines> {
  const filters = [{ source: "region", where: [{ column: "region", in: ["north"] }] }];
  const sort = [{ by: "rows", descending: true }];
  const thread = chats[OPS].threadId;
  const search = { search: "Bob", cursor: "999999999999999:t" };
  const proof = (access: Access): Lines => ({ oriel_proof: [access, { action: "any", input: { a: 1 } }] });
  const last = { order: 3 };
  const edit = { title: "Edited", update: [{ id: "bars", query: QUERY, layout: { x: 1 } }], filters };
  return {
    [CANVAS]: {
      show_canvas: ["owner", { dashboardId }],
      canvas_describe_data: ["user", { dataset: "sales", values: true }],
      canvas_query: ["owner", { ...QUERY, dashboardId }],
      canvas_options: [
        "owner",
        {
          dataset: "sales",
          column: "region",
          kind: "values",
          search: "o",
          within: { dashboardId, variableId: "region", filters },
        },
      ],
      canvas_list: ["user", { search: "Bob", archived: false }],
      canvas_outline: ["owner", { dashboardId, widgetIds: ["bars"], revision: 1 }],
      canvas_create: [
        "user",
        { ...DASHBOARD, title: "New", description: "New", widgets: [{ id: "a", type: "bar", query: QUERY }], filters },
      ],
      canvas_edit: ["owner", { dashboardId, revision: 1, ...edit }],
      canvas_get: ["owner", { dashboardId, known: { revision: 0, filterRevision: 0, dataVersion: "" } }],
      canvas_set_variables: ["owner", { dashboardId, filters }],
      canvas_query_data: ["owner", { dashboardId, filters, widgets: [{ id: "bars", sort, page: 0 }] }],
      canvas_export: ["owner", { dashboardId, filters, widgetId: "bars", sort }],
      canvas_selection: ["owner", { dashboardId, widgetId: "bars" }],
      canvas_page: ["owner", { id: pagesId, index: 1 }, { order: -1 }],
    },
    [NOTES]: {
      ...proof("user"),
      list_notes: ["user", {}],
      add_note: ["user", { text: "Another" }],
      clear_notes: ["user", {}, last],
      open: ["user", {}],
      read_state: ["user", { path: "/", offset: 0 }],
      live_sync: ["user", { cursor: "a" }],
      live_act: ["user", { path: "/", action: "ring", params: { times: 1 } }],
      live_socket: ["user", {}],
      ring: ["user", { target: "/", times: 1 }],
    },
    conversations: {
      ...proof("member"),
      search_conversations: ["member", search],
      read_conversation: ["owner", { id: thread, offset: 0 }],
      list_conversations: ["member", search],
      rename_conversation: ["owner", { id: thread, title: "Renamed" }, { isQuiet: true }],
      delete_conversation: ["owner", { id: thread }, { order: 5 }],
    },
    files: {
      ...proof("member"),
      list_files: ["member", { ...search, search: "a" }],
      read_file: ["common", { id: fileId, offset: 0 }],
      create_file: ["member", { name: "c.txt", content: "For everybody" }],
      get_file: ["common", { id: fileId }],
      get_piece: ["common", { id: fileId, position: 0 }],
      rename_file: ["common", { id: fileId, name: "d.txt" }],
      delete_file: ["common", { id: fileId }, last],
    },
    schedules: {
      ...proof("member"),
      list_tasks: ["member", {}],
      get_task: ["owner", { id }],
      create_task: ["member", { ...TASK, name: "New", prompt: "New" }],
      create_own_task: [
        "member",
        { name: "New", prompt: "New", at: `${new Date().getFullYear() + 1}-06-01T09:00`, timeZone: "UTC" },
      ],
      change_task: ["owner", { id, ...TASK, isPaused: true }],
      change_own_task: ["owner", { id, ...TASK, isPaused: false }],
      delete_task: ["owner", { id }, last],
      delete_own_task: ["owner", { id: otherId }, last],
      run_task: ["owner", { id }, { order: 2 }],
      preview_runs: ["member", { cron: TASK.cron, timeZone: TASK.timeZone }],
    },
  };
}

const post = ({ url }: World, user: string, path: string, body: unknown) =>
  send(url, user, { method: "POST", path, body: JSON.stringify(body) });

/** One who has no view of their own there tries Bob's. */
function viewPath({ views }: World, user: string, base: string, server: string): string {
  return `${base}/views/${views[`${user} ${base} ${server}`] ?? views[`bob ${OPS} ${server}`]}/request`;
}

/** What the product itself lists, and each way in which it can be called. */
async function offered(world: World): Promise<Array<Pick<Tool, "server" | "name" | "way">>> {
  const list = async (path: string): Promise<any[]> => (await world.json("bob", path, rpc("tools/list"))).result.tools;
  const found = [];
  for (const server of [CANVAS, NOTES]) {
    const { message } = jsonOf(await post(world, "bob", `${server}/actions/none`, {}));
    const actions: string[] = message.match(/are (.*)\.$/)[1].split(", ");
    found.push(...actions.map((name) => ({ server, name, way: "rest" as const })));
    found.push(...(await list(`${server}/mcp`)).map(({ name }) => ({ server, name, way: "mcp" as const })));
  }
  for (const server of BUILT_IN) {
    const forApp = (await list(viewPath(world, "bob", OPS, server))).map(({ name }) => name);
    const forModel = (await list(`/api/oriel/mcp/ops/${server}`)).map(({ name }) => name.replace(`${server}__`, ""));
    for (const name of new Set([...forApp, ...forModel])) {
      found.push({ server, name, way: forApp.includes(name) ? ("view" as const) : ("model" as const) });
    }
  }
  return found;
}

/** A live tool's name may end in a digest of its schema. */
const withoutDigest = (name: string) => name.replace(/_[\da-f]{10}$/, "");

/** A row for each way to each tool that the product offers. It throws unless the table has exactly those tools. */
export async function toolsOf(world: World): Promise<Tool[]> {
  const lines = linesOf(world);
  const found = await offered(world);
  const served = new Set(found.map(({ server, name }) => `${server} ${withoutDigest(name)}`));
  const listed = new Set(
    Object.entries(lines).flatMap(([server, all]) => Object.keys(all).map((name) => `${server} ${name}`)),
  );
  const odd = [...served, ...listed].filter((tool) => served.has(tool) !== listed.has(tool));
  if (odd.length > 0) throw new Error(`Every tool needs a row in tools.ts, and every row a tool: ${odd.join(", ")}`);
  return found.map((tool) => {
    const [access, input, rule] = lines[tool.server][withoutDigest(tool.name)];
    return { ...tool, ...rule, access, input };
  });
}

/** Has the model make the call in a new thread, and allows it. The answer holds only the call's result. */
async function byModel(world: World, user: string, base: string, { server, name, input }: Tool): Promise<Answer> {
  const threadId = `model-${crypto.randomUUID()}`;
  const run = (body: object) => post(world, user, `${base}/agent/default/run`, body);
  let answer = await run(runOf(threadId, JSON.stringify([{ tool: `${server}__${name}`, args: input }])));
  const ask = eventsIn(answer.text).find(({ activityType }) => activityType === "oriel-ask");
  if (ask)
    answer = await run(runOf(threadId, undefined, { forwardedProps: { oriel_answers: { [ask.messageId]: "once" } } }));
  const result = eventsIn(answer.text).find(({ type }) => type === "TOOL_CALL_RESULT");
  await send(world.url, user, { method: "DELETE", path: `${base}/threads/${threadId}` });
  if (!result) return answer;
  return { ...answer, text: JSON.stringify({ result: { ...result, isError: /^Error\b/.test(result.content) } }) };
}

/** `base` is the workspace, for a built-in app. A human-only call gets its proof, as a view would fetch it. */
export async function callTool(world: World, user: string, tool: Tool, base = OPS): Promise<Answer> {
  const { server, name, way } = tool;
  let { input } = tool;
  // Each accepted edit makes the example's revision stale.
  if (name === "canvas_edit" && Object(input).revision === 1) {
    const { dashboard } = await world.json("bob", `${CANVAS}/actions/canvas_get`, { dashboardId: world.dashboardId });
    input = { ...Object(input), revision: dashboard.revision };
  }
  if (way === "model") return byModel(world, user, base, tool);
  if (way === "rest") return post(world, user, `${server}/actions/${name}`, input);
  const path = way === "mcp" ? `${server}/mcp` : viewPath(world, user, base, server);
  const call = (name: string, input: unknown) => post(world, user, path, rpc("tools/call", { name, arguments: input }));
  const answer = await call(name, input);
  if (!answer.text.includes("Only the person can run")) return answer;
  const proven = await call("oriel_proof", { action: name, input });
  if (isRefused(proven)) return proven;
  return call(name, { ...Object(input), oriel_proof: jsonOf(proven).result._meta["oriel/view-only"].proof });
}
