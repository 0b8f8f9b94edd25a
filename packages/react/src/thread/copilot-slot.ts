import type { AbstractAgent, Tool } from "@ag-ui/client";
import { Store } from "../core/store.ts";
import type { CopilotCore } from "./copilot-core.ts";

/** A tool that an open app offers the model. Its `parameters` are JSON Schema. */
export interface ViewTool extends Tool {
  handler(args: Record<string, unknown>, context: { signal?: AbortSignal }): Promise<string>;
}

/**
 * Where a chat keeps CopilotKit's core, which holds the product's hooks and executes browser tools. It is over a third of
 * the chat's script, so the slot is empty until an `OrielProvider` fills it, or the model calls an app's tool.
 */
export class CopilotSlot {
  core?: CopilotCore;
  /** The open thread's agent. Registering it would make CopilotKit index every message on every token. */
  agent?: AbstractAgent;
  readonly viewTools = new Store<readonly ViewTool[]>([]);
  readonly onToolStart: () => void;

  constructor(onToolStart: () => void) {
    this.onToolStart = onToolStart;
  }

  /** The apps' tools as the core would declare them, so that the model sees no change when it arrives. */
  declarations(): Tool[] {
    const kept = (key: string, value: unknown) => (key === "additionalProperties" ? undefined : value);
    return this.viewTools.get().map(({ name, description, parameters }) => {
      const schema = { ...parameters, properties: parameters.properties ?? {}, $schema: undefined };
      return { name, description, parameters: JSON.parse(JSON.stringify(schema, kept)) };
    });
  }

  async load(): Promise<void> {
    const { coreOf } = await import("./late-core.ts");
    coreOf(this);
  }
}
