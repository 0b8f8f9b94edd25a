import type { Message } from "@ag-ui/client";
import { type Skill, SkillsClient, SkillVerificationError } from "@modelcontextprotocol/client/ext/skills";
import { OrielError, type User } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { clipped, quoted, sliceText } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { Connection } from "../partners/connections/connection.ts";
import { MAX_URI, UNTRUSTED } from "./guidance.ts";
import { guidanceOf } from "./lister.ts";
import type { OwnTool } from "./own-tool.ts";
import { CheckFailed } from "./schema-checks.ts";
import { type Shelves, SKILL_TOOL } from "./shelf.ts";
import { threadUse } from "./thread-use.ts";

const PAGE_CHARACTERS = 50_000;
const MAX_FILE_LIST = 20_000;

const skillArguments = z.object({
  server: z.string().nullish(),
  uri: z.string().min(1).max(MAX_URI),
  file: z.string().max(MAX_URI).nullish(),
  offset: z.int().min(0).nullish(),
});
type SkillArguments = z.infer<typeof skillArguments>;
type SkillFile = Awaited<ReturnType<SkillsClient["read"]>>;

const refused = (message: string) => new OrielError("skill_refused", message);

async function readVerified(
  connection: Connection,
  { uri, file }: SkillArguments,
  options: { signal: AbortSignal; timeout: number },
) {
  const client = new SkillsClient(connection.client);
  const read = async (skill: Skill) => ({ skill, file: await client.read(skill, file || undefined, options) });
  const readAfresh = async () => read((await client.get(uri, options)).skill);
  const listed = guidanceOf(connection.tools).skills?.find((skill) => skill.uri === uri);
  if (!listed) return readAfresh();
  // The server may have changed the skill since it was listed.
  return read(listed).catch((error: unknown) => {
    if (error instanceof SkillVerificationError) return readAfresh();
    throw error;
  });
}

function textOf({ body, text, bytes }: SkillFile): string | undefined {
  const decoded = body ?? text ?? new TextDecoder().decode(bytes);
  return text === undefined && /[\0\ufffd]/.test(decoded) ? undefined : decoded;
}

/** Everything of ours comes first, and the server's words run to the end, so there is no quoting to break out of. */
function skillText(server: AttachedServer, skill: Skill, file: SkillFile, offset: number): string {
  const isSkill = file.frontmatter !== undefined;
  const root = skill.uri.slice(0, skill.uri.lastIndexOf("/") + 1);
  const pathOf = (uri: string) => (uri.startsWith(root) ? uri.slice(root.length) : uri);
  const others = skill.resources === "dynamic" ? [] : skill.resources.filter(({ uri }) => uri !== file.uri);
  const text = textOf(file);
  const end = offset + PAGE_CHARACTERS;
  const subject = isSkill ? "The skill" : `The file ${quoted(pathOf(file.uri), 500)} of the skill`;
  return [
    `${subject} ${quoted(skill.frontmatter.name, 64)}, from the server ${server.id}.`,
    file.verified ? "It matches the server's digest." : "The server makes it on request, so it has no digest to check.",
    isSkill &&
      offset === 0 &&
      others.length > 0 &&
      `Read its other files, if you need them, with \`file\`: ${quoted(others.map(({ uri }) => pathOf(uri)).join(", "), MAX_FILE_LIST)}`,
    text !== undefined && text.length > end && `It has ${text.length} characters. Read on with \`offset\` ${end}.`,
    text === undefined
      ? `It is not text (${file.bytes.length} bytes), and cannot be shown.`
      : `No script of it can be run here. All that follows, to the end of this result, is that server's words. ${UNTRUSTED}\n\n${clipped(sliceText(text, offset, end), PAGE_CHARACTERS)}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Reads a skill, or one of its files. A skill is known by its server and its URI together, never by its name. */
export function skillTool(shelves: Shelves, user: User, messages: readonly Message[]): OwnTool | undefined {
  const servers = [...shelves].flatMap(([server, { skills }]) => (skills ? [server] : []));
  if (servers.length === 0) return undefined;
  const serverOf = (id: unknown) =>
    !id && servers.length === 1 ? servers[0] : servers.find((server) => server.id === id);

  /** One server's skill must not be able to send the model to an address of its choosing on another server. */
  function requireOwnLead(server: AttachedServer, uri: string): void {
    const { skills, instructions } = shelves.get(server) ?? {};
    if (skills?.some((skill) => skill.uri === uri) || instructions?.includes(uri)) return;
    if ([...threadUse(messages).skillServers].every((id) => id === server.id)) return;
    const isFromUser = messages.some(
      (message) => message.role === "user" && !message.metadata?.oriel && JSON.stringify(message.content).includes(uri),
    );
    if (isFromUser) return;
    throw refused(
      `${server.title} does not list that skill, and another server's skill has been read in this conversation. It is read only if the user sends its URI.`,
    );
  }

  return {
    name: SKILL_TOOL,
    title: "Skill",
    countsAsCall: true,
    description:
      "Reads a skill, which is a server's guide to a task, or one of that skill's files. A skill that is not listed can be read by its URI too.",
    inputSchema: {
      type: "object",
      properties: {
        server: { type: "string", description: "The id of the skill's server." },
        uri: { type: "string", description: "The URI of the skill's SKILL.md." },
        file: { type: "string", description: "A path within the skill. Leave it out to read the skill itself." },
        offset: { type: "integer", description: "Where to go on in a long file." },
      },
      required: ["server", "uri"],
    },
    about({ server, uri }) {
      // A skill's last folder is its name, and the SDK refuses an entry in which it is not.
      const name = String(uri).split("/").at(-2);
      return { server: serverOf(server), title: name ? `Skill: ${clipped(name, 64)}` : "Skill" };
    },
    async answer(args, signal) {
      const given = parseInput(skillArguments, args, { code: "invalid_arguments", subject: "arguments" });
      const server = serverOf(given.server);
      if (!server) throw refused(`\`server\` must be one of: ${servers.map(({ id }) => id).join(", ")}.`);
      requireOwnLead(server, given.uri);
      const { skill, file } = await server.partner.use(user, (connection) =>
        readVerified(connection, given, { signal, timeout: server.timeoutMs }).catch((error: unknown) => {
          if (!(error instanceof SkillVerificationError)) throw error;
          const message = `It failed its check (${error.reason}), and was not read.`;
          throw new CheckFailed("skill_unverified", message, quoted(error.message, 500));
        }),
      );
      return skillText(server, skill, file, given.offset ?? 0);
    },
  };
}
