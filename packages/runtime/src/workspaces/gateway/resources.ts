import {
  SKILLS_GET_METHOD,
  SKILLS_LIST_METHOD,
  type Skill,
  SkillsClient,
} from "@modelcontextprotocol/client/ext/skills";
import { ProtocolError, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import { SKILL_TOOL } from "../../catalogue/shelf.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import { APP_MIME_TYPE } from "../../partners/connections/connection.ts";
import { requestFailure } from "../../partners/failure.ts";
import { readAppResource } from "../../views/app-resource.ts";
import type { Core } from "../core.ts";
import { inward, outward } from "./addresses.ts";
import { serversAt, type Visit } from "./visit.ts";

const UNCACHED = { ttlMs: 0, cacheScope: "private" };

function skillOutward({ id }: AttachedServer, { uri, frontmatter, resources }: Skill): Skill {
  const files =
    resources === "dynamic" ? resources : resources.map((file) => ({ ...file, uri: outward(id, file.uri) }));
  return { uri: outward(id, uri), frontmatter, resources: files };
}

function holds({ uri: main, resources }: Skill, uri: string): boolean {
  if (resources !== "dynamic") return resources.some((file) => file.uri === uri);
  return uri.startsWith(main.slice(0, main.lastIndexOf("/") + 1));
}

/** Only the pages of offered apps and the files of listed skills. A facet or any other resource stays inside. */
export function serveResources(mcp: Server, visit: Visit, { partners, catalogue, calls }: Core): void {
  const { user } = visit;
  const cache = visit.session ? {} : UNCACHED;

  async function shelves(serverId?: string) {
    return (await serversAt(partners, visit, serverId)).map((server) => {
      const { tools, skills = [] } = catalogue.shelf(server, server.partner.toolsFor(user) ?? []);
      const pages = new Set([...tools.values()].flatMap(({ resourceUri }) => resourceUri ?? []));
      return { server, pages, skills };
    });
  }

  async function shelfOf(asked: string) {
    const own = inward(asked);
    const [shelf] = own ? await shelves(own.serverId) : [];
    if (!own || !shelf) throw new ResourceNotFoundError(asked);
    return { ...shelf, uri: own.uri };
  }

  async function readPage(server: AttachedServer, uri: string) {
    const { html, hash: _, ...ui } = await readAppResource(server, user, uri);
    return { mimeType: APP_MIME_TYPE, text: html, _meta: { ui } };
  }

  async function readSkillFile(server: AttachedServer, skill: Skill, uri: string, signal: AbortSignal) {
    const attempt = { user, threadId: "", server, caller: "client", name: SKILL_TOOL, signal, canAsk: false } as const;
    const options = { signal, timeout: server.timeoutMs };
    const { mimeType, text, bytes } = await calls.attempt(attempt, () =>
      server.partner.use(user, ({ client }) => new SkillsClient(client).read(skill, uri, options)),
    );
    return { mimeType, ...(text === undefined ? { blob: Buffer.from(bytes).toString("base64") } : { text }) };
  }

  mcp.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  mcp.setRequestHandler("resources/list", async () => ({
    resources: (await shelves()).flatMap(({ server, pages, skills }) => [
      ...Array.from(pages, (uri) => ({ uri: outward(server.id, uri), name: server.title, mimeType: APP_MIME_TYPE })),
      ...skills.map(({ uri, frontmatter: { name, description } }) => ({
        uri: outward(server.id, uri),
        name,
        description,
        mimeType: "text/markdown",
      })),
    ]),
  }));
  mcp.setRequestHandler("resources/read", async ({ params }, { mcpReq }) => {
    const { server, pages, skills, uri } = await shelfOf(params.uri);
    const skill = skills.find((listed) => holds(listed, uri));
    const read = pages.has(uri) ? readPage(server, uri) : skill && readSkillFile(server, skill, uri, mcpReq.signal);
    if (!read) throw new ResourceNotFoundError(params.uri);
    const content = await read.catch((error: unknown) => {
      // An error's own message can hold the server's address.
      const { code, message } = requestFailure(server.title, error);
      throw new ProtocolError(code, message);
    });
    return { contents: [{ uri: params.uri, ...content }] };
  });
  mcp.setRequestHandler(SKILLS_LIST_METHOD, { params: z.object({}).optional() }, async () => ({
    skills: (await shelves()).flatMap(({ server, skills }) => skills.map((skill) => skillOutward(server, skill))),
    ...cache,
  }));
  mcp.setRequestHandler(SKILLS_GET_METHOD, { params: z.object({ uri: z.string() }) }, async (params) => {
    const { server, skills, uri } = await shelfOf(params.uri);
    const skill = skills.find((listed) => listed.uri === uri);
    if (!skill) throw new ResourceNotFoundError(params.uri);
    return { skill: skillOutward(server, skill), ...cache };
  });
}
