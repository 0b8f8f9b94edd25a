import type { Chat } from "../thread/chat.ts";
import { type CopilotCore, coreOf } from "../thread/copilot-core.ts";

export type BrowserTool = Parameters<CopilotCore["addTool"]>[0];

/** The tools that one chat's views provide. Where several views offer a name, the one latest in the thread answers. */
export class ToolShelf {
  readonly #chat: Chat;
  readonly #offers = new Map<string, BrowserTool[]>();
  readonly #added = new Map<string, BrowserTool>();

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  /** Replaces what a view offers. */
  offer(viewId: string, tools: BrowserTool[]): void {
    const { copilot, state } = this.#chat;
    const copilotkit = coreOf(copilot);
    if (tools.length > 0) this.#offers.set(viewId, tools);
    else if (!this.#offers.delete(viewId)) return;
    for (const [toolName, tool] of this.#added) {
      if (copilotkit.getTool({ toolName }) === tool) copilotkit.removeTool(toolName);
    }
    this.#added.clear();
    const place = (id: string) => state.get().rows.findIndex((row) => row.id === id);
    const newestFirst = [...this.#offers].sort(([a], [b]) => place(b) - place(a));
    for (const tool of newestFirst.flatMap(([, offered]) => offered)) {
      // This also leaves the product's own tool of that name in place.
      if (copilotkit.getTool({ toolName: tool.name })) continue;
      copilotkit.addTool(tool);
      this.#added.set(tool.name, tool);
    }
  }
}

const shelves = new WeakMap<Chat, ToolShelf>();

export function shelfOf(chat: Chat): ToolShelf {
  const shelf = shelves.get(chat) ?? new ToolShelf(chat);
  shelves.set(chat, shelf);
  return shelf;
}
