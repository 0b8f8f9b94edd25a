import type { Chat } from "../thread/chat.ts";
import type { ViewTool } from "../thread/copilot-slot.ts";

/** The tools that one chat's views provide. Where several views offer a name, the one latest in the thread answers. */
class ToolShelf {
  readonly #chat: Chat;
  readonly #offers = new Map<string, ViewTool[]>();

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  /** Replaces what a view offers. */
  offer(viewId: string, tools: ViewTool[]): void {
    const { copilot, state } = this.#chat;
    if (tools.length > 0) this.#offers.set(viewId, tools);
    else if (!this.#offers.delete(viewId)) return;
    const place = (id: string) => state.get().rows.findIndex((row) => row.id === id);
    const newestFirst = [...this.#offers].sort(([a], [b]) => place(b) - place(a));
    const named = new Map<string, ViewTool>();
    for (const tool of newestFirst.flatMap(([, offered]) => offered))
      if (!named.has(tool.name)) named.set(tool.name, tool);
    copilot.viewTools.set([...named.values()]);
  }
}

const shelves = new WeakMap<Chat, ToolShelf>();

export function shelfOf(chat: Chat): ToolShelf {
  const shelf = shelves.get(chat) ?? new ToolShelf(chat);
  shelves.set(chat, shelf);
  return shelf;
}
