// Every route of every service, with a valid example. A route may have several rows.
import type { Access, Route } from "./row.ts";
import { rpc, runOf } from "./wire.ts";
import { CANVAS, CHAT, NOTES, OPS, PRIVATE, type World } from "./world.ts";

type Details = Omit<Route, "route" | "access">;
type Line = [route: string, access: Access, details?: Details];

const IN_WORKSPACE = `${CHAT}/w/:slug`;
const APP_URI = "ui://board/main.html";
const open = (reason: string, details: Details = {}): [Access, Details] => ["public", { reason, ...details }];
const NO_DATA = "It is the same for everybody, and holds no data.";

function under(base: string, params: Record<string, string>, lines: Line[]): Route[] {
  const placed = (route: string) =>
    route.replace(" ", ` ${base}`).replace(/(?<! )\/$/, route.endsWith(" /") ? "" : "/");
  return lines.map(([route, access, { as, ...details } = {}]) => ({
    ...details,
    route: placed(route),
    as: as && placed(as),
    access,
    params: { slug: "ops", ...params, ...details.params },
  }));
}

function chat({ chats, url }: World, base: string): Route[] {
  const { askId, approvalId, ...ids } = chats[base === CHAT ? CHAT : OPS];
  const { threadId } = ids;
  const anybody = base === CHAT ? "user" : "member";
  const query = { threadId };
  const fromApp = (method: string, params: object): Line => [
    "POST /views/:viewId/request",
    "owner",
    { json: { method, params, answer: "once" } },
  ];
  const words = { type: "text", text: PRIVATE };
  const run = runOf(threadId, PRIVATE, {
    state: { step: 1 },
    tools: [
      { name: "paint", description: "Paints.", parameters: { type: "object", properties: { a: { type: "string" } } } },
    ],
    context: [{ description: "The page", value: "Home" }],
    forwardedProps: { note: "a" },
  });
  const message = { id: "m2", role: "user", content: [words], metadata: { oriel: { viewId: ids.viewId } } };
  const withFile = {
    id: "m3",
    role: "user",
    content: "Read it",
    metadata: { orielAttachments: [{ id: ids.attachmentId }] },
  };
  const proxied = { __proxiedMCPRequest: { serverId: "board", method: "resources/read", params: { uri: APP_URI } } };
  return under(base, { ...ids, serverId: "board" }, [
    [
      "GET /sandbox",
      ...open(`A frame cannot send a token. ${NO_DATA}`, { query: { page: url, csp: "{}", allow: "eval" } }),
    ],
    ["GET /info", anybody],
    ["GET /events", anybody, { isEndless: true }],
    ["GET /servers", "owner", { query }],
    ["GET /entry-points", "owner", { query }],
    ["POST /servers/:serverId/refresh", "owner", { query }],
    ["POST /servers/:serverId/sign-in", "owner", { json: query, params: { serverId: "crm" } }],
    ["DELETE /servers/:serverId/sign-in", "owner", { query, params: { serverId: "crm" }, order: 2 }],
    [
      "POST /asks/:id",
      "owner",
      {
        json: { action: "accept", content: { name: "Bob", seats: 1, extras: ["bag"] } },
        params: { id: askId },
        order: 1,
      },
    ],
    ["POST /agent/default/connect", "owner", { json: runOf(threadId) }],
    ["POST /agent/default/run", "owner", { json: run }],
    ["POST /agent/default/run", "owner", { json: runOf(threadId, undefined, { messages: [message, withFile] }) }],
    ["POST /agent/default/run", "owner", { json: runOf(threadId, undefined, { forwardedProps: proxied }) }],
    [
      "POST /agent/default/run",
      "owner",
      {
        json: runOf(threadId, undefined, {
          forwardedProps: { oriel_rewind: { after: "m2" }, oriel_answers: { a: "once" } },
        }),
        order: 1,
      },
    ],
    ["POST /agent/default/stop/:threadId", "owner", { json: { runId: "r1" } }],
    ["GET /threads", anybody, { query: { search: "Bob", cursor: "999999999999999:t" } }],
    ["GET /threads/:threadId/messages", "owner"],
    ["GET /threads/:threadId/messages", "owner", { query: { before: "m2" } }],
    ["PATCH /threads/:threadId", "owner", { json: { title: PRIVATE } }],
    ["POST /threads/:threadId/attachments", "owner", { query: { name: "a.txt" }, file: PRIVATE, order: 1 }],
    ["GET /threads/:threadId/attachments/:attachmentId", "owner"],
    ["POST /views", "owner", { json: { serverId: "board", tool: "show", input: { a: 1 }, threadId }, order: 1 }],
    ["GET /views/:viewId", "owner", { query: { html: "hash" } }],
    ["GET /views/:viewId/html", "owner", { query: { hash: "a" } }],
    ["GET /views/:viewId/calls/:toolCallId", "owner"],
    fromApp("tools/call", { name: "echo", arguments: { a: 1 } }),
    fromApp("resources/read", { uri: APP_URI }),
    fromApp("sampling/createMessage", { messages: [{ role: "user", content: words }], maxTokens: 10 }),
    ["PUT /views/:viewId/context", "owner", { json: { content: [words], structuredContent: { a: 1 } } }],
    ["PUT /views/:viewId/state", "owner", { json: { state: { a: PRIVATE } } }],
    ["PUT /views/:viewId/failure", "owner", { json: { failure: { stage: "script", message: PRIVATE } } }],
    ["GET /approvals", anybody, { query }],
    ["DELETE /approvals/:id", "owner", { params: { id: approvalId }, isQuiet: true, order: 2 }],
    ["DELETE /threads/:threadId", "owner", { order: 4 }],
  ]);
}

function workspaces({ fileId, reviewId, invitations: [used, withdrawn] }: World): Route[] {
  const roster = { serverId: "roster" };
  const holder = { params: { token: used.token } };
  return [
    ...under(CHAT, {}, [
      ["GET /workspaces", "user"],
      ["POST /workspaces", "user", { json: { name: "Another" } }],
      // The token is the permission.
      ["GET /invitations/:token", "user", holder],
      ["POST /invitations/:token", "user", { ...holder, order: 5 }],
    ]),
    ...under(IN_WORKSPACE, { fileId, userId: "cat", serverId: "wiki" }, [
      ["GET /apps", "member"],
      ["GET /facets", "member"],
      ["GET /catalogue", "member"],
      ["GET /members", "member"],
      ["GET /locate", "common", { query: { uri: APP_URI, from: "wiki" } }],
      ["POST /views", "common", { json: { serverId: "wiki", resourceUri: APP_URI } }],
      ["POST /files", "member", { query: { name: "b.txt" }, file: "For everybody" }],
      ["GET /files/:fileId", "common"],
      ["GET /people", "admin", { query: { search: "a" } }],
      ["GET /invitations", "admin"],
      ["POST /invitations", "admin", { json: { role: "admin" } }],
      ["DELETE /invitations/:id", "admin", { params: { id: withdrawn.id }, isQuiet: true }],
      ["POST /apps", "admin", { json: { reviewId }, order: 1 }],
      ["POST /reviews", "admin", { json: { serverId: "other" } }],
      ["PUT /apps/:serverId/shared-sign-in", "admin", { params: roster }],
      ["DELETE /apps/:serverId/shared-sign-in", "admin", { params: roster, isQuiet: true }],
      ["DELETE /apps/:serverId", "admin", { order: 2 }],
      ["PUT /members/:userId", "admin", { json: { role: "admin" } }],
      ["DELETE /members/:userId", "admin", { order: 2 }],
      ["PATCH /", "admin", { json: { name: "Renamed" } }],
      ["DELETE /", "admin", { order: 6 }],
    ]),
  ];
}

function partnerSignIn({ flow, otherFlow }: World): Route[] {
  const STATE = "A window has no login. Its `state` is a secret, and only the browser that began can finish.";
  const query = { state: otherFlow.query.state };
  return under(`${CHAT}/sign-in`, {}, [
    ["GET /client.json", ...open(`A partner's issuer reads it. ${NO_DATA}`, { status: 404 })],
    ["GET /start", ...open(STATE, { query })],
    ["POST /start", ...open(STATE, { query })],
    ["GET /callback", ...open(STATE, { query: flow.query, headers: { cookie: flow.cookie }, order: 1 })],
  ]);
}

function health(base: string): Route[] {
  const reason = "A load balancer has no login. It says only yes or no.";
  return under(base, {}, [
    ["GET /health", ...open(reason)],
    ["GET /ready", ...open(reason)],
  ]);
}

function signIn({ clients }: World, base: string): Route[] {
  const { metadata, query, ticket, client_id, refresh_token, access_token } = clients[base];
  const PROOF = "A client has no login. Its code or token is the proof.";
  const described = (path: string): Line => ["GET /*", ...open(NO_DATA, { as: `GET /.well-known/${path}` })];
  return [
    ...under("", {}, [
      described(`oauth-authorization-server${base}`),
      described(`oauth-protected-resource${base}/mcp`),
    ]),
    ...under(`${base}/oauth`, {}, [
      ["GET /authorize", "user", { query }],
      ["POST /consent", "owner", { form: { ticket, answer: "allow" }, order: 1 }],
      ["GET /jwks", ...open(NO_DATA)],
      [
        "POST /register",
        ...open("Any client may register. That lets it ask for consent, and no more.", { json: metadata }),
      ],
      ["POST /token", ...open(PROOF, { form: { grant_type: "refresh_token", client_id, refresh_token }, order: 1 })],
      ["POST /revoke", ...open(PROOF, { form: { client_id, token: access_token }, order: 3 })],
    ]),
  ];
}

function connectPage({ clients, url }: World, base: string, service = base): Route[] {
  const params = { name: "styles.css", word: "a", id: clients[service].connectionId };
  // A person's clients are theirs in any workspace, so only the set-up asks for a member.
  return under(`${base}/connect`, params, [
    ["GET /", ...open(NO_DATA)],
    ["GET /assets/:name", ...open(NO_DATA)],
    ["GET /proof/:word", ...open("The server sends itself a random word, and knows no other.", { status: 404 })],
    ["GET /setup", base === service ? "user" : "member"],
    ["GET /clients", "user"],
    ["DELETE /clients/:id", "owner", { isQuiet: true, order: 2 }],
    ["POST /check", "user", { json: { origin: url } }],
  ]);
}

function mcp(route: string, access: Access, uri: string): Line[] {
  const clientInfo = { name: "test", version: "1" };
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": clientInfo,
    "io.modelcontextprotocol/clientCapabilities": { elicitation: {} },
  };
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/list" };
  return [
    [route, access, { json: rpc("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo }) }],
    [route, access, { json: rpc("tools/list", { _meta }), headers }],
    [route, access, { json: rpc("resources/list", {}) }],
    ...(uri ? [[route, access, { json: rpc("resources/read", { uri }) }] as Line] : []),
  ];
}

function servedApp(world: World, base: string, view: string, uri: string, action: string): Route[] {
  return [
    ...health(base),
    ...signIn(world, base),
    ...connectPage(world, base),
    ...under(base, { name: action }, [
      [`GET /${view}/viewer.js`, ...open(`A sandboxed frame loads it. ${NO_DATA}`)],
      [`GET /${view}/viewer.css`, ...open(`A sandboxed frame loads it. ${NO_DATA}`)],
      ...mcp("ALL /mcp", "user", uri),
      ["POST /actions/:name", "user", { json: {} }],
      ["GET /changes", "user", { isEndless: true }],
    ]),
  ];
}

function secretLogin({ secret, key }: World): Route[] {
  return under("/sign-in", { name: "styles.css" }, [
    ["GET /", ...open(NO_DATA, { query: { returnTo: "/" } })],
    ["GET /assets/:name", ...open(NO_DATA)],
    ["POST /session", ...open("It is the login.", { json: { secret } })],
    [
      "POST /pass",
      ...open("Its key is the login.", { json: { next: `${NOTES}/connect` }, headers: { "oriel-key": key } }),
    ],
  ]);
}

export const routesOf = (world: World): Route[] => [
  ...health(CHAT),
  ...chat(world, CHAT),
  ...chat(world, IN_WORKSPACE),
  ...partnerSignIn(world),
  ...workspaces(world),
  ...signIn(world, CHAT),
  ...connectPage(world, IN_WORKSPACE, CHAT),
  ...under(CHAT, { serverId: "board" }, [
    ...mcp("ALL /mcp/:slug/:serverId?", "member", ""),
    ["ALL /mcp/:slug/", "member", { json: rpc("tools/call", { name: "files__list_files", arguments: {} }) }],
  ]),
  ...servedApp(world, CANVAS, "viewer", "ui://oriel/canvas", "canvas_list"),
  ...under(CANVAS, {}, [["POST /socket-ticket", "owner", { json: { dashboardId: world.dashboardId } }]]),
  ...servedApp(world, NOTES, "main", "ui://notes/main", "list_notes"),
  ...secretLogin(world),
];
