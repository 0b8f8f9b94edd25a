import { OrielError } from "@oriel/app-kit";
import { matchesAny } from "../../common/glob.ts";
import type { ApprovalRule, AttachedConfig } from "../config/server-config.ts";
import type { Audience, PartnerTool } from "./partner-tool.ts";

/**
 * `page` is the product's own page, which opens an app with no model. `host` is the runtime, which sends lifecycle
 * events. `client` is an outside MCP client, whose model and apps cannot be told apart.
 */
export type Caller = Audience | "page" | "host" | "client";

type Verdict = "allow" | "ask" | { refusal: string; code?: string };

export type Policy = (tool: PartnerTool, caller: Caller) => Verdict;

const CALLER_NAMES = { model: "the model", app: "apps", page: "the page", host: "the host", client: "outside clients" };
const STRICTEST_FIRST = ["deny", "ask", "allow"] as const;

export function toolRefused(name: string, reason: string, code = "tool_refused"): OrielError {
  return new OrielError(code, `The tool "${name}" cannot be called: ${reason}.`, { status: 403 });
}

export function isDestructive({ definition: { annotations } }: PartnerTool): boolean {
  return annotations?.destructiveHint === true && !annotations.readOnlyHint;
}

function isHarmless({ definition: { annotations } }: PartnerTool): boolean {
  return annotations?.readOnlyHint === true || annotations?.destructiveHint === false;
}

function isOffered({ audience, entryPoints }: PartnerTool, caller: Caller): boolean {
  if (caller === "host") return true;
  if (caller === "client") return audience.length > 0;
  if (caller !== "page") return audience.includes(caller);
  return audience.includes("model") || (audience.includes("app") && entryPoints.length > 0);
}

export function isForAdmins(adminTools: string[] | "all" | undefined, name: string): boolean {
  return adminTools === "all" || (adminTools?.includes(name) ?? false);
}

/** The one decision behind every tool list and every call. */
export function createPolicy({ include, exclude = [], trust = false, approval = {}, terms }: AttachedConfig): Policy {
  const isIncluded = include ? matchesAny(include) : () => true;
  const isExcluded = matchesAny(exclude);
  const handlers = Object.values(terms?.lifecycle ?? {});
  const globs = STRICTEST_FIRST.map((rule) => ({
    rule,
    matches: matchesAny(Object.keys(approval).filter((pattern) => approval[pattern] === rule)),
  }));

  function ruleFor(name: string, isInner: boolean): ApprovalRule | undefined {
    if (Object.hasOwn(approval, name)) return approval[name];
    // Asking before each of an app's own requests would make it unusable, so that takes the tool's exact name.
    const found = globs.find(({ matches }) => matches(name))?.rule;
    return isInner && found === "ask" ? undefined : found;
  }

  return (tool, caller) => {
    const { name } = tool.definition;
    if (caller !== "host" && (tool.lifecycle !== undefined || handlers.includes(name))) {
      return { refusal: "only the host calls it (host_only_tool)", code: "host_only_tool" };
    }
    if (caller === "page" && tool.resourceUri === undefined) return { refusal: "it has no app" };
    if (!isOffered(tool, caller)) return { refusal: `its server does not offer it to ${CALLER_NAMES[caller]}` };
    // App-only tools are the inner workings of an included tool's app, and an operator rarely knows their names.
    const isInner = caller === "host" || (caller !== "page" && !tool.audience.includes("model"));
    const rule = ruleFor(name, isInner && caller !== "client");
    if (rule === "deny" || isExcluded(name) || !(isInner || isIncluded(name))) {
      return { refusal: "this product has turned it off" };
    }
    if (caller === "host") return "allow";
    if (isForAdmins(terms?.adminOnly, name)) {
      // Models and apps get only the words, so the code is in those too.
      const code = "workspace_admin_required";
      return { refusal: `only an admin of this workspace may use it (${code})`, code };
    }
    // Its server keeps it from models, and this caller may be one. Neither trust nor a glob lets it write unasked.
    const mayWrite = tool.definition.annotations?.readOnlyHint !== true;
    if (caller === "client" && isInner && mayWrite && !Object.hasOwn(approval, name)) return "ask";
    // A person drives an app or a page. To the model, a tool that says nothing is destructive, as in MCP.
    const isRisky = caller === "model" || caller === "client" ? !isHarmless(tool) : isDestructive(tool);
    return rule ?? (isRisky && !trust ? "ask" : "allow");
  };
}
