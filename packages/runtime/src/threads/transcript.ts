import {
  type AGUIEvent,
  type AssistantMessage,
  EventType,
  type Interrupt,
  type Message,
  type ToolCall,
} from "@ag-ui/client";
import jsonPatch from "fast-json-patch";
import type { ThreadChanges } from "./save-thread.ts";
import type { StoredThread } from "./thread-store.ts";
import { titleOf } from "./thread-text.ts";

export function callsOf(message: Message): ToolCall[] {
  return (message.role === "assistant" && message.toolCalls) || [];
}

function patched<Value>(value: Value, patch: unknown[]): Value {
  return jsonPatch.applyPatch(value, patch as jsonPatch.Operation[], true, false).newDocument;
}

/**
 * A thread's messages while a run adds to them. AG-UI's own reducer copies every message for each token; this one
 * does constant work, and knows what is still to be saved.
 */
export class Transcript {
  readonly messages: Message[] = [];
  state: unknown;
  interrupts: Interrupt[];
  rewoundBy: string | undefined;
  private readonly positions = new Map<string, number>();
  private readonly calls = new Map<string, { call: ToolCall; messageId: string }>();
  private readonly unanswered = new Map<string, ToolCall>();
  private readonly unsaved = new Set<number>();
  private shrank = false;

  constructor(stored: Omit<StoredThread, "wasInterrupted" | "hasEarlier">) {
    this.state = stored.state;
    this.interrupts = stored.interrupts;
    this.rewoundBy = stored.rewoundBy;
    for (const message of stored.messages) this.add(message);
    this.unsaved.clear();
  }

  has(messageId: string): boolean {
    return this.positions.has(messageId);
  }

  hasCall(toolCallId: string): boolean {
    return this.calls.has(toolCallId);
  }

  call(toolCallId: string): ToolCall | undefined {
    return this.calls.get(toolCallId)?.call;
  }

  isUnanswered(toolCallId: string): boolean {
    return this.unanswered.has(toolCallId);
  }

  unansweredCalls(): ToolCall[] {
    return [...this.unanswered.values()];
  }

  add(message: Message): void {
    const position = this.messages.push(message) - 1;
    this.positions.set(message.id, position);
    this.unsaved.add(position);
    if (message.role === "tool") this.unanswered.delete(message.toolCallId);
    for (const call of callsOf(message)) this.track(call, message.id);
  }

  apply(event: AGUIEvent): void {
    const metadata = event.metadata && { metadata: event.metadata };
    switch (event.type) {
      case EventType.TEXT_MESSAGE_START:
      case EventType.REASONING_MESSAGE_START:
        if (!this.has(event.messageId)) {
          this.add({ id: event.messageId, role: event.role ?? "assistant", content: "", ...metadata });
        }
        break;
      case EventType.TEXT_MESSAGE_CONTENT:
      case EventType.REASONING_MESSAGE_CONTENT: {
        const message = this.edit(event.messageId);
        if (message && message.role !== "activity") message.content = `${message.content ?? ""}${event.delta}`;
        break;
      }
      case EventType.TOOL_CALL_START: {
        if (this.calls.has(event.toolCallId)) break;
        const parent = this.parentOf(event.parentMessageId, event.toolCallId);
        const call: ToolCall = {
          id: event.toolCallId,
          type: "function",
          function: { name: event.toolCallName, arguments: "" },
          ...metadata,
        };
        parent.toolCalls = [...(parent.toolCalls ?? []), call];
        this.track(call, parent.id);
        break;
      }
      case EventType.TOOL_CALL_ARGS: {
        const call = this.editCall(event.toolCallId);
        if (call) call.function.arguments += event.delta;
        break;
      }
      case EventType.TOOL_CALL_RESULT:
        this.add({
          id: event.messageId,
          role: "tool",
          toolCallId: event.toolCallId,
          content: event.content,
          ...metadata,
        });
        break;
      case EventType.REASONING_ENCRYPTED_VALUE: {
        const target = event.subtype === "tool-call" ? this.editCall(event.entityId) : this.edit(event.entityId);
        if (target) Object.assign(target, { encryptedValue: event.encryptedValue });
        break;
      }
      case EventType.ACTIVITY_SNAPSHOT: {
        const activity = { role: "activity", activityType: event.activityType, content: event.content } as const;
        const existing = this.edit(event.messageId);
        if (!existing) this.add({ id: event.messageId, ...activity, ...metadata });
        else if (existing.role === "activity" && event.replace !== false) Object.assign(existing, activity);
        break;
      }
      case EventType.ACTIVITY_DELTA: {
        const message = this.edit(event.messageId);
        if (message?.role === "activity") message.content = patched(message.content, event.patch);
        break;
      }
      case EventType.STATE_SNAPSHOT:
        this.state = event.snapshot;
        break;
      case EventType.STATE_DELTA:
        this.state = patched(this.state, event.delta);
        break;
    }
  }

  /** Removes the messages from position `from` on, and gives them back. */
  cut(from: number): Message[] {
    const removed = this.messages.splice(from);
    for (const [offset, message] of removed.entries()) {
      this.positions.delete(message.id);
      this.unsaved.delete(from + offset);
      for (const { id } of callsOf(message)) {
        this.calls.delete(id);
        this.unanswered.delete(id);
      }
      const answered = message.role === "tool" && this.calls.get(message.toolCallId);
      if (answered) this.unanswered.set(answered.call.id, answered.call);
    }
    this.shrank = true;
    return removed;
  }

  /** Hands over what is unsaved. `undo` marks it unsaved again, for when the write fails. */
  takeChanges(): ThreadChanges & { undo(): void } {
    const positions = [...this.unsaved];
    const { shrank } = this;
    this.unsaved.clear();
    this.shrank = false;
    return {
      messages: positions.map((position) => [position, this.messages[position] as Message]),
      length: shrank ? this.messages.length : undefined,
      state: this.state,
      interrupts: this.interrupts,
      rewoundBy: this.rewoundBy,
      title: titleOf(this.messages),
      undo: () => {
        this.shrank ||= shrank;
        for (const position of positions) if (position < this.messages.length) this.unsaved.add(position);
      },
    };
  }

  private track(call: ToolCall, messageId: string): void {
    this.calls.set(call.id, { call, messageId });
    this.unanswered.set(call.id, call);
  }

  private edit(messageId: string): Message | undefined {
    const position = this.positions.get(messageId);
    if (position === undefined) return undefined;
    this.unsaved.add(position);
    return this.messages[position];
  }

  private editCall(toolCallId: string): ToolCall | undefined {
    const found = this.calls.get(toolCallId);
    if (found) this.edit(found.messageId);
    return found?.call;
  }

  private parentOf(parentId: string | undefined, toolCallId: string): AssistantMessage {
    const existing = parentId === undefined ? undefined : this.edit(parentId);
    if (existing?.role === "assistant") return existing;
    const parent: AssistantMessage = { id: (!existing && parentId) || toolCallId, role: "assistant" };
    this.add(parent);
    return parent;
  }
}
