import type { Context, Message, Tool } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import type { AttachedServer, OfferedTool } from "../partners/attached-server.ts";
import { countSkills, instructionsContext, MAX_LISTED_SKILLS, skillsContext } from "./guidance.ts";
import { searchTool } from "./search-tool.ts";
import { type Catalogue, SEARCH_TOOL, type Shelves, SKILL_TOOL } from "./shelf.ts";
import { skillTool } from "./skill-tool.ts";
import { type ThreadUse, threadUse } from "./thread-use.ts";
import { openToolbox, type Toolbox } from "./toolbox.ts";

/** OpenAI takes no more than 128 tools. The characters are about a quarter of a 200,000-token window. */
const REQUEST = { tools: 128, characters: 200_000 };
const LOADED = { tools: 32, characters: 100_000 };

interface Round {
  servers: AttachedServer[];
  user: User;
  messages: readonly Message[];
  /** The tools that the page has sent. */
  pageTools: Tool[];
  /** The server whose app is on screen. */
  open?: AttachedServer;
}

/** What the model is given in one round, and all that it may call, which is more. */
export interface RoundOffer {
  toolbox: Toolbox;
  browserTools: Tool[];
  tools: Tool[];
  context: Context[];
}

class Room {
  private tools: number;
  private characters: number;

  constructor({ tools, characters }: typeof REQUEST) {
    this.tools = tools;
    this.characters = characters;
  }

  take(tools: number, characters: number): boolean {
    if (tools > this.tools || characters > this.characters) return false;
    this.tools -= tools;
    this.characters -= characters;
    return true;
  }
}

/** The servers whose tools are all offered: every one while they are few, and otherwise the open app's and those that are always loaded. */
function wholeServers(
  shelves: Shelves,
  searchAbove: number,
  freePlaces: number,
  open?: AttachedServer,
): Set<AttachedServer> {
  const all = [...shelves];
  const forAll = new Room({ ...REQUEST, tools: Math.min(searchAbove, freePlaces) });
  if (all.every(([, { tools, size }]) => forAll.take(tools.size, size))) return new Set(shelves.keys());
  const room = new Room({ ...REQUEST, tools: freePlaces - LOADED.tools });
  const wanted = [
    ...all.filter(([server]) => server.isAlwaysLoaded),
    ...all.filter(([server]) => server === open && !server.isAlwaysLoaded),
  ];
  const kept = wanted.filter(([, { tools, size }]) => room.take(tools.size, size));
  return new Set(kept.map(([server]) => server));
}

/** The tools that the thread used last, in the order in which it first did, so that a provider's cache lasts. */
function loadedTools(
  { tools }: Toolbox,
  use: ThreadUse,
  whole: Set<AttachedServer>,
  freePlaces: number,
): OfferedTool[] {
  const used = [...use.tools].flatMap(([name, at]) => {
    const tool = tools.get(name);
    return tool && !whole.has(tool.server) ? [{ tool, at }] : [];
  });
  const room = new Room({ ...LOADED, tools: Math.min(LOADED.tools, freePlaces) });
  const kept = new Set(used.toSorted((a, b) => b.at - a.at).filter(({ tool }) => room.take(1, tool.offer.size)));
  return used.filter((entry) => kept.has(entry)).map(({ tool }) => tool);
}

/** Its cost grows with the servers and with what is offered, and not with what they list. */
export function offerRound(catalogue: Catalogue, { servers, user, messages, pageTools, open }: Round): RoundOffer {
  const toolbox = openToolbox(servers, user, catalogue);
  const { shelves, own } = toolbox;
  const skills = skillTool(shelves, user, messages);
  if (skills) own.set(SKILL_TOOL, skills);
  const isOurs = (name: string) => toolbox.tools.has(name) || own.has(name) || name === SEARCH_TOOL;
  const browserTools = pageTools.filter(({ name }) => catalogue.isAllowed(name) && !isOurs(name));
  const freePlaces = Math.max(0, REQUEST.tools - browserTools.length - own.size - 1);

  const whole = wholeServers(shelves, catalogue.searchAbove, freePlaces, open);
  const hasHidden = [...shelves].some(([server, { tools }]) => tools.size > 0 && !whole.has(server));
  if (hasHidden || countSkills(shelves) > MAX_LISTED_SKILLS) own.set(SEARCH_TOOL, searchTool(toolbox));
  const use = hasHidden ? threadUse(messages) : undefined;
  const loaded = use ? loadedTools(toolbox, use, whole, freePlaces) : [];
  const offered = [...[...whole].flatMap(toolbox.tools.of), ...loaded];
  const isInUse = (server: AttachedServer) =>
    !use || whole.has(server) || use.skillServers.has(server.id) || loaded.some((tool) => tool.server === server);

  const tools = [...own.values(), ...offered.map(({ name, offer }) => ({ name, ...offer }))].map(
    ({ name, description, inputSchema }) => ({ name, description, parameters: inputSchema }),
  );
  return {
    toolbox,
    browserTools,
    tools: [...browserTools, ...tools],
    context: [...skillsContext(shelves), ...instructionsContext(shelves, isInUse)],
  };
}
