import { isDeepStrictEqual } from "node:util";
import type { RequestOptions } from "@modelcontextprotocol/client";
import { type Skill, SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { quoted } from "@oriel/app-kit/internal/untrusted";
import { describeFailure } from "../partners/failure.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import type { ListingClient } from "./listing-client.ts";
import type { SetAside } from "./set-aside.ts";
import { readToolPages, type ToolPages } from "./tool-pages.ts";

/** For the lists that the SDK walks itself. Its default is 64. */
export const MAX_LIST_PAGES = 1000;
const MAX_SKILLS = 10_000;

/** What a server tells the model, besides its tools. */
export interface Guidance {
  instructions?: string;
  /** Absent when the server does not serve skills. It may serve some that it does not list. */
  skills?: Skill[];
}

/** Kept beside each tool list, and never changed, so that it reaches exactly the users whom that list reaches. */
const guidance = new WeakMap<PartnerTool[], Guidance>();

export function guidanceOf(tools: PartnerTool[]): Guidance {
  return guidance.get(tools) ?? {};
}

interface ListerEvents {
  onSetAside(item: SetAside): void;
  /** `tools` is a new list, although nobody has just asked for one. */
  onSkillsChanged(): void;
}

/** What one connection lists. `tools` stays the same array while nothing changes, which is what every cache goes by. */
export class Lister {
  tools: PartnerTool[] = [];
  private pages: ToolPages | undefined;
  private skills: Skill[] = [];
  private listings = 0;
  private isListingSkills = false;
  private readonly client: ListingClient;
  private readonly skillsClient: SkillsClient;
  private readonly events: ListerEvents;

  constructor(client: ListingClient, events: ListerEvents) {
    this.client = client;
    this.skillsClient = new SkillsClient(client, { skipInvalid: true });
    this.events = events;
  }

  /** The tools of the last listing that the model cannot be offered. */
  get setAside(): SetAside[] {
    return this.pages?.setAside ?? [];
  }

  /** Settles when the tools are listed. The skills follow in their own time. */
  async refresh(options: RequestOptions): Promise<void> {
    const listing = ++this.listings;
    void this.refreshSkills(options);
    const pages = this.client.getServerCapabilities()?.tools
      ? await readToolPages(this.client, options, this.pages)
      : { tools: [], setAside: [], entries: new Map() };
    // A slow answer must not replace a newer one, though any answer beats none.
    if (listing !== this.listings && this.pages) return;
    const { tools } = pages;
    const isSame =
      this.pages && tools.length === this.tools.length && tools.every((tool, at) => tool === this.tools[at]);
    this.pages = pages;
    for (const item of pages.setAside) this.events.onSetAside(item);
    if (!isSame) this.publish(tools);
  }

  async refreshSkills({ timeout }: RequestOptions): Promise<void> {
    if (!this.skillsClient.supported || this.isListingSkills) return;
    this.isListingSkills = true;
    try {
      const { skills, invalid } = await this.skillsClient.list({}, { timeout });
      for (const { uri = "", reason } of invalid) {
        this.events.onSetAside({ kind: "skill", name: uri, reason: `its entry is invalid, ${quoted(reason, 300)}` });
      }
      if (skills.splice(MAX_SKILLS).length > 0) this.loseSkills("it goes on past 10,000 skills");
      if (isDeepStrictEqual(skills, this.skills)) return;
      this.skills = skills;
      if (!this.pages) return;
      this.publish([...this.tools]);
      this.events.onSkillsChanged();
    } catch (error) {
      // The old list stands, and the next refresh tries again. A closed connection is no fault of the list.
      if (this.client.transport) this.loseSkills(`it could not be read, ${quoted(describeFailure(error), 300)}`);
    } finally {
      this.isListingSkills = false;
    }
  }

  private loseSkills(reason: string): void {
    this.events.onSetAside({ kind: "list", name: "skills/list", reason });
  }

  private publish(tools: PartnerTool[]): void {
    const skills = this.skillsClient.supported ? this.skills : undefined;
    guidance.set(tools, { instructions: this.client.getInstructions()?.trim(), skills });
    this.tools = tools;
  }
}
