import { OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { skillLine } from "./guidance.ts";
import type { OwnTool } from "./own-tool.ts";
import { fairShare, SKILLS, search, TOOLS } from "./search.ts";
import { SEARCH_TOOL, type Shelves } from "./shelf.ts";
import type { Toolbox } from "./toolbox.ts";

const PLACES = { loaded: 8, named: 20, skills: 4 };
const MAX_QUERY = 500;
const MAX_DESCRIPTION = 7000;

const searchArguments = z.object({ query: z.string(), server: z.string().nullish() });

function serversText(shelves: Shelves): string {
  const stocked = [...shelves].filter(([, { tools, skills }]) => tools.size > 0 || skills?.length);
  const titled = stocked.map(([{ id, title }]) => (title === id ? id : `${id} (${title})`)).join(", ");
  if (titled.length <= MAX_DESCRIPTION) return titled;
  const ids = stocked.map(([{ id }]) => id).join(", ");
  return ids.length <= MAX_DESCRIPTION ? ids : `${ids.slice(0, ids.lastIndexOf(",", MAX_DESCRIPTION))} and more`;
}

async function findTools({ tools }: Toolbox, shelves: Shelves, query: string) {
  const hits = (await search(TOOLS, shelves, query)).filter(
    ({ server, item }) => tools.get(item.name)?.server === server,
  );
  const best = fairShare(hits, PLACES.loaded);
  // Whoever asks for tools by name gets those, however the words rank.
  const named = query.split(/[\s,]+/).flatMap((name) => (name.includes("__") && tools.get(name)) || []);
  const loaded = named.length > 0 ? named.slice(0, PLACES.loaded) : best.map(({ item }) => item);
  const rest = hits.filter(({ item }) => !loaded.some(({ name }) => name === item.name));
  return { loaded, others: fairShare(rest, PLACES.named).map(({ item }) => item.name) };
}

/** Finds tools and skills by keyword. What it loads is kept with its result, from which later rounds take it. */
export function searchTool(toolbox: Toolbox): OwnTool {
  const servers = serversText(toolbox.shelves);
  return {
    name: SEARCH_TOOL,
    title: "Search tools",
    description:
      "Finds tools and skills that are not listed here, and loads the best tools so that you can call them. " +
      `Search before you say that something cannot be done. The servers are: ${servers}.`,
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "A few keywords for what you need to do, or the full names of tools." },
        server: { type: "string", description: "Searches only the server with this id." },
      },
      required: ["query"],
    },
    async answer(args) {
      const given = parseInput(searchArguments, args, { code: "invalid_arguments", subject: "arguments" });
      const shelves = new Map([...toolbox.shelves].filter(([{ id }]) => !given.server || id === given.server));
      if (given.server && shelves.size === 0) {
        throw new OrielError(
          "invalid_arguments",
          `There is no server ${quoted(given.server, 64)}. The servers are: ${servers}.`,
        );
      }
      // Every entry of a server matches its id, so this lists the server.
      const query = given.query.slice(0, MAX_QUERY).trim() || (given.server ?? "");
      const { loaded, others } = await findTools(toolbox, shelves, query);
      const skills = fairShare(await search(SKILLS, shelves, query), PLACES.skills);
      const sections = [
        loaded.length > 0 && "These tools are loaded, and you can call them now. Each quotation is its server's words.",
        ...loaded.map(({ name, offer }) => `- ${name}: ${quoted(offer.description, 160)}`),
        others.length > 0 && `Weaker matches, which a search for their names loads: ${others.join(", ")}.`,
        skills.length > 0 && "These skills match. Each quotation is its server's words.",
        ...skills.map(({ server, item }) => skillLine(server, item)),
      ];
      const text =
        sections.filter(Boolean).join("\n") ||
        `Nothing matches. Try other words, or give a server and an empty query. The servers are: ${servers}.`;
      return { text, loaded: loaded.map(({ name }) => name) };
    },
  };
}
