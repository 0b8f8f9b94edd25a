import type { ShelvedTool } from "../catalogue/shelf.ts";
import type { AttachedConfig, SamplingLimits, ServerConfig, Terms } from "./config/server-config.ts";
import type { Partner } from "./partner.ts";
import type { PartnerTool } from "./tools/partner-tool.ts";
import { type Caller, createPolicy, type Policy, toolRefused } from "./tools/policy.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const DEFAULT_CALLS_PER_MINUTE = 6000;

export interface OfferedTool extends ShelvedTool {
  server: AttachedServer;
}

/** A partner as the product has attached it: under an id, with a title and a policy. */
export class AttachedServer {
  readonly id: string;
  readonly title: string;
  readonly isPrefixed: boolean;
  readonly isAlwaysLoaded: boolean;
  /** Equal for two attachments that offer the model the same of any one list. */
  readonly offerKey: string;
  readonly timeoutMs: number;
  readonly callsPerMinute: number;
  readonly reusesView: boolean;
  readonly hostName: string | undefined;
  readonly allow: ServerConfig["allow"];
  readonly sampling: SamplingLimits | undefined;
  /** It may be told which user a request is for. */
  readonly mayKnowUser: boolean;
  readonly terms: Terms | undefined;
  readonly partner: Partner;
  private readonly policy: Policy;

  constructor(id: string, config: AttachedConfig, partner: Partner) {
    this.id = id;
    this.title = config.title ?? id;
    this.isPrefixed = config.prefix ?? true;
    this.isAlwaysLoaded = config.alwaysLoad ?? !this.isPrefixed;
    const { include, exclude, approval, terms } = config;
    this.offerKey = JSON.stringify([
      id,
      this.title,
      this.isPrefixed,
      include,
      exclude,
      approval,
      terms?.adminOnly,
      terms?.lifecycle,
    ]);
    this.terms = terms;
    this.timeoutMs = config.timeoutMs ?? DEFAULT_TIMEOUT_MS;
    this.callsPerMinute = config.callsPerMinute ?? DEFAULT_CALLS_PER_MINUTE;
    this.reusesView = config.reuseView ?? false;
    this.hostName = config.hostName;
    this.allow = config.allow;
    this.sampling = config.sampling === true ? {} : config.sampling || undefined;
    this.mayKnowUser = config.trust === true || "server" in config;
    this.partner = partner;
    this.policy = createPolicy(config);
  }

  allowed(tools: PartnerTool[], caller: Caller): PartnerTool[] {
    return tools.filter((tool) => typeof this.policy(tool, caller) === "string");
  }

  needsApproval(tool: PartnerTool, caller: Caller): boolean {
    return this.policy(tool, caller) === "ask";
  }

  /** Finds a tool that this caller may use, or says why it may not. */
  permit(tools: PartnerTool[], name: string, caller: Caller): PartnerTool {
    const tool = tools.find(({ definition }) => definition.name === name);
    if (!tool) throw toolRefused(name, `${this.title} has no such tool`);
    const verdict = this.policy(tool, caller);
    if (typeof verdict === "object") throw toolRefused(name, verdict.refusal, verdict.code);
    return tool;
  }
}
