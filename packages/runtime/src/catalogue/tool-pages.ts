import { hash } from "node:crypto";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { RequestOptions } from "@modelcontextprotocol/client";
import { isDeeperThan, isRecord } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { type PartnerTool, readTool } from "../partners/tools/partner-tool.ts";
import { MAX_EMPTY_PAGES } from "../partners/transports/screen.ts";
import { assessTool, MAX_LEVELS } from "./assess-tool.ts";
import type { ListingClient } from "./listing-client.ts";
import type { SetAside } from "./set-aside.ts";

const MAX_ENTRIES = 10_000;
const MAX_CHARACTERS = 16_000_000;
/** How long a list is read before other work gets its turn. */
const SLICE_MS = 10;
/** No real tool takes `each` to read. A list of such tools may take `all`, in processor time. */
const SLOW_MS = { each: 20, all: 2000 };

/** The SDK's own `listTools` refuses a whole list for one malformed tool, or for having more than 64 pages. */
const toolsPage = z.object({ entries: z.array(z.unknown()), nextCursor: z.string().optional() });

/** What one entry of a list came to. An entry that only the model cannot use has both. */
interface Entry {
  tool?: PartnerTool;
  setAside?: SetAside;
}

export interface ToolPages {
  tools: PartnerTool[];
  setAside: SetAside[];
  /** By digest, so that the next listing reads only what has changed. */
  entries: Map<string, Entry>;
}

function readEntry(listed: unknown): Entry {
  const assessment = assessTool(listed);
  if (assessment.status !== "set-aside")
    return { tool: { ...readTool(assessment.definition), offer: assessment.offer } };
  const tool = assessment.definition && readTool(assessment.definition);
  if (tool && !tool.audience.includes("model")) return { tool };
  const name = isRecord(listed) && typeof listed.name === "string" ? listed.name : "";
  return { tool, setAside: { kind: "tool", name, reason: assessment.reason } };
}

/** Reads every page of `tools/list`, and each tool by itself. Past a limit, what was read so far stands. */
export async function readToolPages(
  client: ListingClient,
  options: RequestOptions,
  known?: ToolPages,
): Promise<ToolPages> {
  const read: ToolPages = { tools: [], setAside: [], entries: new Map() };
  const names = new Set<string>();
  const cursors = new Set<string>();
  const used = { entries: 0, emptyPages: 0, characters: 0, slowMs: 0, yieldedAt: performance.now() };

  function add(listed: unknown): void {
    const json = isDeeperThan(listed, MAX_LEVELS) ? `too deep ${used.entries}` : JSON.stringify(listed ?? null);
    used.entries++;
    used.characters += json.length;
    const digest = hash("sha256", json, "base64");
    if (read.entries.has(digest)) return;
    const before = process.cpuUsage();
    const entry = known?.entries.get(digest) ?? readEntry(listed);
    const ms = process.cpuUsage(before).user / 1000;
    if (ms > SLOW_MS.each) used.slowMs += ms;
    read.entries.set(digest, entry);
    if (entry.setAside) read.setAside.push(entry.setAside);
    if (!entry.tool) return;
    const { name } = entry.tool.definition;
    if (names.has(name)) read.setAside.push({ kind: "tool", name, reason: "an earlier tool has the same name" });
    else read.tools.push(entry.tool);
    names.add(name);
  }

  function isOverLimit(): boolean {
    const reason =
      (used.entries >= MAX_ENTRIES && "it goes on past 10,000 tools") ||
      (used.emptyPages >= MAX_EMPTY_PAGES && `it goes on past ${MAX_EMPTY_PAGES} pages with nothing new`) ||
      (used.slowMs > SLOW_MS.all && "its schemas take too long to read") ||
      (used.characters > MAX_CHARACTERS && "it is longer than 16,000,000 characters");
    if (reason) read.setAside.push({ kind: "list", name: "tools/list", reason });
    return Boolean(reason);
  }

  let cursor: string | undefined;
  do {
    const params = cursor === undefined ? undefined : { cursor };
    const page = await client.request({ method: "tools/list", ...(params && { params }) }, toolsPage, options);
    const before = read.entries.size;
    for (const listed of page.entries) {
      if (isOverLimit()) return read;
      options.signal?.throwIfAborted();
      add(listed);
      if (performance.now() - used.yieldedAt > SLICE_MS)
        used.yieldedAt = await yieldToOthers().then(() => performance.now());
    }
    cursor = page.nextCursor;
    // A server may keep its place itself and repeat one cursor, so only a repeat with nothing new is a circle.
    if (cursor === undefined || (cursors.has(cursor) && read.entries.size === before)) break;
    if (read.entries.size === before) used.emptyPages++;
    cursors.add(cursor);
    used.characters += cursor.length;
  } while (!isOverLimit());
  return read;
}
