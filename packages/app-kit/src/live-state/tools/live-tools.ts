import type { Tool } from "@modelcontextprotocol/server";
import { OrielError } from "../../errors.ts";
import { isRecord } from "../../untrusted/json-schema.ts";
import { SchemaFaults } from "../../untrusted/schema-faults.ts";
import { quoted } from "../../untrusted/text.ts";
import type { Mirror } from "../consumer/mirror.ts";
import { inputSchema, takesTarget } from "./input-schema.ts";
import { type Kind, OfferIndex } from "./offer-index.ts";
import { ToolNames } from "./tool-names.ts";

export interface LiveToolsOptions {
  /** Starts every name, as in `kanban__delete`. */
  prefix?: string;
  /** 128 by default. Further actions wait for a place, and `check` still accepts them. */
  maxTools?: number;
  /** Names that no action may take. */
  reserved?: readonly string[];
  /** Where names are remembered. Pass the same map for each mirror of a provider, so that none changes its meaning. */
  names?: Map<string, string>;
  /** Other processes offer the same tools, so every name ends in a digest of what it stands for. */
  isShared?: boolean;
  /** Called when `list()` has changed, and at no other time. */
  onChange?(): void;
  /** Told once of each action that is left out. */
  onProblem?(message: string): void;
}

export interface ActionRequest {
  path: string;
  action: string;
  params?: unknown;
}

/** A request that the live tree allows. */
export interface ActionCall extends ActionRequest {
  params: Record<string, unknown>;
  dangerous: boolean;
}

const MAX_PROBLEMS = 100;
const MAX_CHOICES = 20;

function choices(items: Iterable<string>, count: number): string {
  const first: string[] = [];
  for (const item of items) if (first.push(quoted(item, 300)) === MAX_CHOICES) break;
  return (first.join(", ") || "none") + (count > first.length ? `, and ${count - first.length} more` : "");
}

function toolFor(name: string, { offer, words }: Kind): Tool {
  const description = [
    `Runs the app's action ${quoted(offer.action, 200)} on the node whose path is \`target\`.`,
    words && `The app says of one such node: ${quoted(words, 1000)}`,
  ];
  return {
    name,
    description: description.filter(Boolean).join(" "),
    inputSchema: inputSchema(offer.schema),
    annotations: { readOnlyHint: false, destructiveHint: offer.dangerous },
  };
}

/** A mirror's affordances as MCP tools: one for each action, schema and danger, however many nodes offer it. */
export class LiveTools {
  private readonly mirror: Mirror;
  private readonly index: OfferIndex;
  private readonly names: ToolNames;
  private readonly maxTools: number;
  private readonly faults = new SchemaFaults();
  /** By the key of their kind. */
  private readonly listed = new Map<string, Tool>();
  private readonly waiting = new Set<string>();
  private readonly keysByName = new Map<string, string>();
  private readonly report: (message: string) => void;
  readonly close: () => void;

  constructor(mirror: Mirror, options: LiveToolsOptions = {}) {
    const { prefix, reserved = [], maxTools = 128, onChange, onProblem } = options;
    const reported = new Set<string>();
    this.report = (message) => {
      if (reported.has(message) || reported.size >= MAX_PROBLEMS) return;
      reported.add(message);
      onProblem?.(message);
    };
    this.mirror = mirror;
    this.maxTools = maxTools;
    this.names = new ToolNames(prefix, reserved, options.names, options.isShared);
    this.index = new OfferIndex(mirror, this.report);
    this.settle(this.index.apply([{ type: "reset" }]));
    this.close = mirror.subscribe((changes) => {
      if (this.settle(this.index.apply(changes))) onChange?.();
    });
  }

  /** In the order of their names. */
  list(): Tool[] {
    return [...this.listed.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  has(name: string): boolean {
    return this.keysByName.has(name);
  }

  /** Turns a tool call into the action that it stands for, or throws what would work instead. */
  resolve(name: string, input: unknown): ActionCall {
    const kind = this.index.kinds.get(this.keysByName.get(name) ?? "");
    if (!kind) {
      const others = choices(this.keysByName.keys(), this.keysByName.size);
      throw new OrielError("unknown_tool", `No node offers ${quoted(name, 80)} now. The app's tools: ${others}.`);
    }
    const { action, schema } = kind.offer;
    const { target, ...rest } = isRecord(input) ? input : ({} as Record<string, unknown>);
    if (typeof target !== "string" || !kind.paths.has(target)) {
      const other = typeof target === "string" && this.index.kindAt(target, action);
      const sibling = other && this.listed.get(other.offer.key)?.name;
      const cause =
        typeof target === "string" ? `${name} cannot act on ${quoted(target, 300)}.` : `${name} needs a target.`;
      const hint = sibling ? ` For that node, call ${sibling}.` : "";
      throw new OrielError("invalid_target", `${cause}${hint} Its targets: ${choices(kind.paths, kind.paths.size)}.`);
    }
    return this.check({ path: target, action, params: takesTarget(schema) ? rest : rest.params });
  }

  /** Checks a request against the live tree and the action's schema. The caller decides what `dangerous` requires. */
  check(request: ActionRequest): ActionCall {
    const { path, action, params: given = {} } = request;
    const { schema, dangerous } = this.kindFor(request).offer;
    const fault = this.faults.faultOf("params", schema, given);
    if (fault) {
      const message = `The parameters do not fit ${quoted(action, 80)}, so it was not run: ${quoted(fault, 1000)}`;
      throw new OrielError("invalid_arguments", message);
    }
    return { path, action, params: given as ActionCall["params"], dangerous };
  }

  /** The tool call that makes this request. */
  callFor(request: ActionRequest): { name: string; arguments: Record<string, unknown> } {
    const { path: target, action, params = {} } = request;
    const { key, schema } = this.kindFor(request).offer;
    const name = this.listed.get(key)?.name;
    if (!name) {
      throw new OrielError(
        "too_many_tools",
        `${quoted(action, 80)} has no tool: the app has more than ${this.maxTools}.`,
      );
    }
    return { name, arguments: takesTarget(schema) ? { ...(params as object), target } : { target, params } };
  }

  private kindFor({ path, action }: ActionRequest): Kind {
    const kind = this.index.kindAt(path, action);
    if (kind) return kind;
    const here = this.index.kindsAt(path).map(({ offer }) => offer.action);
    const elsewhere = [...this.index.kinds.values()].filter(({ offer }) => offer.action === action);
    const paths = elsewhere.flatMap((other) => [...other.paths]);
    const cause = this.mirror.get(path)
      ? `${quoted(path, 300)} does not offer ${quoted(action, 80)}. Its actions: ${choices(here, here.length)}.`
      : `There is no node at ${quoted(path, 300)}.`;
    throw new OrielError("invalid_target", `${cause} Nodes that offer the action: ${choices(paths, paths.length)}.`);
  }

  /** Takes the keys whose kinds may have come or gone, and says whether the list changed. */
  private settle(keys: string[]): boolean {
    let hasChanged = false;
    // Sorted, so that names do not depend on the order of the nodes.
    for (const key of keys.sort()) {
      const tool = this.listed.get(key);
      if (this.index.kinds.has(key)) {
        if (!tool) this.waiting.add(key);
        continue;
      }
      this.waiting.delete(key);
      if (!tool) continue;
      this.listed.delete(key);
      this.keysByName.delete(tool.name);
      hasChanged = true;
    }
    for (const key of this.waiting) {
      if (this.listed.size >= this.maxTools) {
        this.report(
          `The app has more than ${this.maxTools} kinds of action. The others get no tool until there is room.`,
        );
        break;
      }
      const kind = this.index.kinds.get(key) as Kind;
      const tool = toolFor(this.names.nameOf(kind.offer), kind);
      this.waiting.delete(key);
      this.listed.set(key, tool);
      this.keysByName.set(tool.name, key);
      hasChanged = true;
    }
    return hasChanged;
  }
}
