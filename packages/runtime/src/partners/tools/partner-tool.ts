import type { Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Offer } from "../../catalogue/assess-tool.ts";
import type { EntryPoint } from "../../wire/index.ts";
import { LIFECYCLE } from "../extensions.ts";

export type Audience = "model" | "app";

/** A server's tool, with its MCP Apps metadata read once. */
export interface PartnerTool {
  definition: Tool;
  title: string;
  audience: Audience[];
  resourceUri?: string;
  entryPoints: Array<EntryPoint["type"]>;
  /** The lifecycle event that it is marked for, which may be none that exists. Only the host may call such a tool. */
  lifecycle?: string;
  /** Absent when no model can be offered it. */
  offer?: Offer;
}

const resourceUri = z.string().startsWith("ui://").optional().catch(undefined);

const entryPoints = z.array(z.object({ type: z.string() }).optional().catch(undefined)).catch([]);

const toolMeta = z.object({
  // A malformed list hides the tool from everybody, since its author meant to restrict it.
  ui: z
    .object({ resourceUri, visibility: z.array(z.unknown()).nullish().catch([]), entrypoints: entryPoints })
    .optional()
    .catch(undefined),
  "ui/resourceUri": resourceUri,
  [LIFECYCLE]: z.object({ event: z.string() }).optional().catch({ event: "" }),
});

export function readTool(definition: Tool): PartnerTool {
  const meta = toolMeta.parse(definition._meta ?? {});
  const lifecycle = meta[LIFECYCLE]?.event;
  const isFor = (who: Audience) => lifecycle === undefined && (meta.ui?.visibility?.includes(who) ?? true);
  return {
    definition,
    lifecycle,
    title: definition.title ?? definition.annotations?.title ?? definition.name,
    audience: (["model", "app"] as const).filter(isFor),
    resourceUri: meta.ui?.resourceUri ?? meta["ui/resourceUri"],
    entryPoints: (["global", "thread"] as const).filter((type) =>
      meta.ui?.entrypoints.some((entry) => entry?.type === type),
    ),
  };
}
