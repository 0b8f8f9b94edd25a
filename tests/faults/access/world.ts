import { createHash } from "node:crypto";
import { dirname } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { askingServer } from "../../../packages/runtime/test/support/asking-server.ts";
import { clientsOf } from "../../../packages/runtime/test/support/host.ts";
import { consent, oauthPartner } from "../../../packages/runtime/test/support/oauth-partner.ts";
import { boardServer, modernPartner } from "../../../packages/runtime/test/support/partners.ts";
import { scratchFile } from "../../../packages/runtime/test/support/serve.ts";
import { eventsIn, isRefused, jsonOf, rpc, runOf, type Sent, send } from "./wire.ts";

/** It is in everything that is Bob's, so no answer to anybody else may hold it. */
export const PRIVATE = "Bob alone wrote this";
export const [CHAT, OPS, SALES] = ["/api/oriel", "/api/oriel/w/ops", "/api/oriel/w/sales"];
export const [CANVAS, NOTES] = ["/api/canvas", "/api/notes"];
export const BUILT_IN = ["conversations", "files", "schedules"];
export const FORM = { "content-type": "application/x-www-form-urlencoded" };
const VERIFIER = "v".repeat(43);
export const TASK = { name: PRIVATE, prompt: PRIVATE, cron: "0 9 1 1 *", timeZone: "Europe/Paris" };
export const QUERY = {
  dataset: "sales",
  dimensions: [{ column: "region", label: "Region" }],
  measures: [{ op: "count", as: "rows", where: [{ column: "region", contains: "o" }], format: { decimals: 0 } }],
  filters: [{ column: "region", notIn: ["Nowhere"] }],
  sort: [{ by: "rows", descending: true }],
  limit: 10,
};
export const DASHBOARD = {
  title: PRIVATE,
  description: PRIVATE,
  widgets: [
    { id: "bars", type: "bar", title: PRIVATE, query: QUERY, options: { stacked: true }, layout: { w: 4, h: 4 } },
    { id: "words", type: "text", text: PRIVATE.repeat(450) },
    { id: "more", type: "text", text: PRIVATE.repeat(450) },
  ],
  variables: [{ id: "region", type: "select", dataset: "sales", column: "region" }],
};

/** What `openProduct` needs, with its partners started on loopback. */
export async function surroundings(database: string) {
  const board = await modernPartner(() => askingServer(boardServer()));
  const crm = await oauthPartner({
    issuer: { ttl: { AccessToken: 3600, AuthorizationCode: 3600, Grant: 3600, Interaction: 3600, Session: 3600 } },
  });
  const folder = dirname(scratchFile("unused"));
  return { database, folder, board: board.url, crm: crm.url, issuer: crm.issuer.url };
}

/** Requests that must succeed. */
function callerOf(url: string) {
  async function must(user: string, sent: Sent) {
    const answer = await send(url, user, sent);
    expect(isRefused(answer), `${sent.method} ${sent.path}: ${answer.text.slice(0, 500)}`).toBe(false);
    return answer;
  }
  const json = async (user: string, path: string, body?: unknown, method = body ? "POST" : "GET") =>
    jsonOf(await must(user, { method, path, body: JSON.stringify(body) }));
  return { url, must, json };
}
type Caller = ReturnType<typeof callerOf>;

/** Begins a sign-in to a partner, and gives the address to which the partner sends the browser back. */
async function beginSignIn({ must }: Caller, user: string, path: string) {
  const begun = await must(user, { method: "POST", path, body: "{}" });
  const back = await consent(jsonOf(begun).url, user);
  return { query: Object.fromEntries(back.searchParams), path: back.pathname + back.search, cookie: begun.cookies };
}

/** Bob's thread under `base`, with an app, a file, a remembered approval and an open form. */
async function furnishChat({ url, must, json }: Caller, base: string, threadId: string) {
  const run = async (body: object) =>
    (await must("bob", { method: "POST", path: `${base}/agent/default/run`, body: JSON.stringify(body) })).text;
  const asked = eventsIn(
    await run(runOf(threadId, JSON.stringify([{ tool: "board__show", args: { note: PRIVATE } }]))),
  );
  const askId = asked.find(({ activityType }) => activityType === "oriel-ask").messageId;
  const shown = eventsIn(
    await run(runOf(threadId, undefined, { forwardedProps: { oriel_answers: { [askId]: "always" } } })),
  );
  const viewId = shown.findLast(({ activityType }) => activityType === "mcp-apps").content.serverHash;
  const events = await clientsOf(url, base.slice(CHAT.length)).pageEvents("bob");
  const book = JSON.stringify({ method: "tools/call", params: { name: "book" } });
  const left = new AbortController();
  onTestFinished(() => left.abort());
  const init = { method: "POST", body: book, headers: { "x-user": "bob" }, signal: left.signal };
  fetch(`${url}${base}/views/${viewId}/request`, init).catch(() => {});
  const ask = await vi.waitUntil(() => events.find((event) => event.type === "ask" && event.viewId === viewId), 30_000);
  const upload = { method: "POST", path: `${base}/threads/${threadId}/attachments?name=a.txt`, body: PRIVATE };
  return {
    threadId,
    viewId,
    askId: ask.id as string,
    approvalId: (await json("bob", `${base}/approvals`))[0].id as string,
    toolCallId: (await json("bob", `${base}/views/${viewId}`)).toolCallId as string,
    attachmentId: jsonOf(await must("bob", { ...upload, headers: { "content-type": "text/plain" } })).id as string,
  };
}

/** A client that Bob has connected to the service at `base`, and what is left of two more tries. */
async function furnishClient({ url, must, json }: Caller, base: string, mcpPath: string, connectPath: string) {
  const redirect_uri = `${url}/callback`;
  const metadata = { redirect_uris: [redirect_uri], client_name: "A client", token_endpoint_auth_method: "none" };
  const { client_id } = await json("", `${base}/oauth/register`, metadata);
  const code_challenge = createHash("sha256").update(VERIFIER).digest("base64url");
  const asked = { client_id, redirect_uri, response_type: "code", code_challenge, code_challenge_method: "S256" };
  const query = { ...asked, state: "s", resource: url + mcpPath };
  const post = (user: string, name: string, form: Record<string, string>) =>
    must(user, { method: "POST", path: `${base}/oauth/${name}`, headers: FORM, body: `${new URLSearchParams(form)}` });
  async function newTicket() {
    const page = await must("bob", { method: "GET", path: `${base}/oauth/authorize?${new URLSearchParams(query)}` });
    return page.text.match(/name="ticket" value="([^"]+)"/)![1];
  }
  const { location } = await post("bob", "consent", { ticket: await newTicket(), answer: "allow" });
  const code = new URL(location!).searchParams.get("code")!;
  const redeem = { grant_type: "authorization_code", client_id, code, code_verifier: VERIFIER };
  const { refresh_token, access_token } = jsonOf(await post("", "token", redeem));
  const connectionId: string = (await json("bob", `${connectPath}/clients`))[0].id;
  return { metadata, query, client_id, refresh_token, access_token, connectionId, ticket: await newTicket() };
}

/** Ann is the admin of Ops and of Sales. Bob is a member of Ops and an admin of Sales. Eve is in neither. */
async function furnishWorkspaces(caller: Caller) {
  const { must, json } = caller;
  for (const name of ["Ops", "Sales"]) await json("ann", `${CHAT}/workspaces`, { name });
  for (const id of ["bob", "cat"]) await json("ann", `${OPS}/members/${id}`, { role: "member" }, "PUT");
  await json("ann", `${SALES}/members/bob`, { role: "admin" }, "PUT");
  const review = async (serverId: string) => (await json("ann", `${OPS}/reviews`, { serverId })).reviewId as string;
  for (const id of ["wiki", "roster"]) await json("ann", `${OPS}/apps`, { reviewId: await review(id) });
  const { path, cookie } = await beginSignIn(caller, "ann", `${OPS}/servers/roster/sign-in`);
  await must("ann", { method: "GET", path, headers: { cookie } });

  const views: Record<string, string> = {};
  for (const [user, base] of [
    ["ann", OPS],
    ["bob", OPS],
    ["bob", SALES],
    ["eve", `${CHAT}/w/personal`],
  ]) {
    for (const serverId of BUILT_IN) {
      const placement = { serverId, resourceUri: `ui://${serverId}/main` };
      views[`${user} ${base} ${serverId}`] = (await json(user, `${base}/views`, placement)).viewId;
    }
  }
  const invite = () => json("ann", `${OPS}/invitations`, { role: "member" });
  const upload = async () =>
    jsonOf(await must("bob", { method: "POST", path: `${OPS}/files?name=a.txt`, body: PRIVATE })).id as string;
  return {
    views,
    reviewId: await review("other"),
    invitations: [await invite(), await invite()],
    fileId: await upload(),
  };
}

/** Gives Bob one of everything, and gives the ids. */
export async function furnish({ url, secret }: { url: string; secret: string }) {
  const caller = callerOf(url);
  const { json } = caller;
  const spaces = await furnishWorkspaces(caller);
  const chats = { [CHAT]: await furnishChat(caller, CHAT, "t0"), [OPS]: await furnishChat(caller, OPS, "t1") };
  const clients = {
    [CHAT]: await furnishClient(caller, CHAT, `${CHAT}/mcp/ops`, `${OPS}/connect`),
    [CANVAS]: await furnishClient(caller, CANVAS, `${CANVAS}/mcp`, `${CANVAS}/connect`),
    [NOTES]: await furnishClient(caller, NOTES, `${NOTES}/mcp`, `${NOTES}/connect`),
  };

  const schedules = `${OPS}/views/${spaces.views[`bob ${OPS} schedules`]}/request`;
  const call = async (name: string, input: object) =>
    (await json("bob", schedules, rpc("tools/call", { name, arguments: input }))).result;
  async function newTask(): Promise<string> {
    const { _meta } = await call("oriel_proof", { action: "create_own_task", input: TASK });
    return (await call("create_own_task", { ...TASK, oriel_proof: _meta["oriel/view-only"].proof })).structuredContent
      .id;
  }

  await json("bob", `${NOTES}/actions/add_note`, { text: PRIVATE });
  const { dashboardId } = await json("bob", `${CANVAS}/actions/canvas_create`, DASHBOARD);
  const paged = await json("bob", `${CANVAS}/actions/canvas_get`, { dashboardId, asText: true });
  return {
    ...caller,
    ...spaces,
    chats,
    clients,
    secret,
    key: (await json("", "/sign-in/session", { secret })).key as string,
    flow: await beginSignIn(caller, "bob", `${CHAT}/servers/crm/sign-in`),
    otherFlow: await beginSignIn(caller, "bob", `${CHAT}/servers/crm/sign-in`),
    taskIds: [await newTask(), await newTask()],
    dashboardId: dashboardId as string,
    pagesId: JSON.parse(paged.text).pages.id as string,
  };
}

export type World = Awaited<ReturnType<typeof furnish>>;
