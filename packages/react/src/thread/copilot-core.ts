import type { AbstractAgent } from "@ag-ui/client";
import { CopilotKitCoreReact } from "@copilotkit/react-core/v2/context";
import { Store } from "../core/store.ts";
import type { CopilotSlot } from "./copilot-slot.ts";

type BrowserTool = Parameters<CopilotKitCoreReact["addTool"]>[0];

/** CopilotKit takes a Standard Schema, and changes the JSON that it gets from one. The app checks its own arguments. */
const standardSchema = (schema: Record<string, unknown>) => ({
  "~standard": {
    version: 1 as const,
    vendor: "oriel",
    validate: (value: unknown) => ({ value: value as Record<string, unknown> }),
    jsonSchema: { input: () => structuredClone(schema) },
  },
});

/** CopilotKit's registry of tools and context. It knows no runtime address, so it makes no request of its own. */
export class CopilotCore extends CopilotKitCoreReact {
  readonly executingToolCallIds = new Store<ReadonlySet<string>>(new Set());
  readonly #slot: CopilotSlot;
  #viewTools: BrowserTool[] = [];

  constructor(slot: CopilotSlot) {
    super({});
    this.#slot = slot;
    const executing = this.executingToolCallIds;
    this.subscribe({
      onToolExecutionStart: ({ toolCallId }) => {
        executing.set(new Set(executing.get()).add(toolCallId));
        slot.onToolStart();
      },
      onToolExecutionEnd: ({ toolCallId }) => {
        executing.set(new Set([...executing.get()].filter((id) => id !== toolCallId)));
      },
    });
    slot.viewTools.subscribe(() => this.#adoptViewTools());
    this.#adoptViewTools();
  }

  override getAgent(): AbstractAgent | undefined {
    return this.#slot.agent;
  }

  #adoptViewTools(): void {
    for (const tool of this.#viewTools) if (this.getTool({ toolName: tool.name }) === tool) this.removeTool(tool.name);
    this.#viewTools = this.#slot.viewTools
      .get()
      // The product's own tool of that name stays in place.
      .filter(({ name }) => !this.getTool({ toolName: name }))
      .map((tool) => ({ ...tool, parameters: standardSchema(tool.parameters) }));
    for (const tool of this.#viewTools) this.addTool(tool);
  }
}

export function coreOf(slot: CopilotSlot): CopilotCore {
  slot.core ??= new CopilotCore(slot);
  return slot.core;
}
