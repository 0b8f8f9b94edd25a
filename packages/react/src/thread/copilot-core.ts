import type { AbstractAgent } from "@ag-ui/client";
import { CopilotKitCoreReact } from "@copilotkit/react-core/v2/context";
import { Store } from "../core/store.ts";

/**
 * Where a chat keeps CopilotKit's core. The core is a third of the chat's script and only matters to browser tools and
 * hooks, so the slot is empty until an `OrielProvider` or an app with tools fills it. Others import only types from here.
 */
export interface CopilotSlot {
  core?: CopilotCore;
  /** The open thread's agent. Registering it would make CopilotKit index every message on every token. */
  agent?: AbstractAgent;
  onToolStart(): void;
}

/** CopilotKit's registry of tools and context. It knows no runtime address, so it makes no request of its own. */
export class CopilotCore extends CopilotKitCoreReact {
  readonly executingToolCallIds = new Store<ReadonlySet<string>>(new Set());
  readonly #slot: CopilotSlot;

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
  }

  override getAgent(): AbstractAgent | undefined {
    return this.#slot.agent;
  }
}

export function coreOf(slot: CopilotSlot): CopilotCore {
  slot.core ??= new CopilotCore(slot);
  return slot.core;
}
