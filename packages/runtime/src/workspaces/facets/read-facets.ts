import type { Client, ReadResourceResult } from "@modelcontextprotocol/client";
import { clipped } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";
import { MAX_LIST_PAGES } from "../../catalogue/lister.ts";
import type { SetAside } from "../../catalogue/set-aside.ts";
import { FACETS } from "../../partners/extensions.ts";
import { PartnerFault } from "../../partners/failure.ts";

export const LEVELS = ["critical", "warning", "info"] as const;
const MAX_FACETS = 20;
const MAX_TITLE = 120;

const text = (limit: number) =>
  z.string("must be text").trim().min(1, "must not be empty").max(limit, `must have at most ${limit} characters`);

const facetSchema = z
  .object({
    uri: text(2000),
    name: text(2000).optional(),
    title: text(2000),
    mimeType: z
      .string("must be text")
      .regex(/^application\/json\s*(;|$)/i, "must be application/json")
      .optional(),
    _meta: z.object({ [FACETS]: z.object({ level: z.enum(LEVELS).catch("warning") }, "must be an object") }),
  })
  .transform(({ uri, name = uri, title, _meta }) => ({
    uri,
    name,
    title: clipped(title, MAX_TITLE),
    ..._meta[FACETS],
  }));

export type ListedFacet = z.output<typeof facetSchema>;

/** `malformed` is what `ListingClient` took out of the list. A resource with no name still makes a facet. */
const pageSchema = z.object({
  resources: z.array(z.unknown()),
  malformed: z.array(z.unknown()).default([]),
  nextCursor: z.string().optional(),
});

/** The facets among a server's resources, in its order. Each bad one is reported, and costs no other. */
export function facetsAmong(resources: unknown[], setAside: (item: SetAside) => void): ListedFacet[] {
  const facets = new Map<string, ListedFacet>();
  for (const resource of resources.map(Object)) {
    if (resource._meta?.[FACETS] === undefined) continue;
    const { data, error } = facetSchema.safeParse(resource);
    const name = [resource.name, resource.uri].find((field) => typeof field === "string") ?? "";
    const drop = (reason: string) => setAside({ kind: "facet", name, reason });
    if (!data) drop(`\`${error.issues[0]?.path.join(".")}\` ${error.issues[0]?.message}`);
    else if (facets.has(data.name)) drop("an earlier facet has the same `name`");
    else if (facets.size >= MAX_FACETS) drop(`a server may have at most ${MAX_FACETS} facets`);
    else facets.set(data.name, data);
  }
  return [...facets.values()];
}

export async function listResources(client: Client, signal: AbortSignal): Promise<unknown[]> {
  const pages: unknown[][] = [];
  let cursor: string | undefined;
  do {
    const params = cursor === undefined ? {} : { cursor };
    const page = await client.request({ method: "resources/list", params }, pageSchema, { signal });
    pages.push(page.resources, page.malformed);
    cursor = page.nextCursor === cursor ? undefined : page.nextCursor;
  } while (cursor !== undefined && pages.length < 2 * MAX_LIST_PAGES);
  return pages.flat();
}

const countSchema = z.object({ count: z.int().min(0) });

export function countIn({ contents: [content, ...more] }: ReadResourceResult): number {
  try {
    return countSchema.parse(JSON.parse(content && "text" in content && more.length === 0 ? content.text : "")).count;
  } catch {
    throw new PartnerFault("its content must be one JSON text whose `count` is a whole number, 0 or more");
  }
}
