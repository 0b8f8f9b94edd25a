import { type ReactNode, useEffect, useInsertionEffect, useMemo } from "react";
import { Chat, type ChatOptions } from "../thread/chat.ts";
import { ChatContext } from "./chat-context.ts";
import { type Labels, LabelsContext } from "./labels.ts";
import { Overrides } from "./overrides.tsx";

export interface OrielProviderProps extends ChatOptions {
  /** Where the runtime is served, such as `"/api/oriel"`. */
  runtimeUrl: string;
  /** Replaces any of the words that Oriel shows. */
  labels?: Partial<Labels>;
  children?: ReactNode;
}

/** The connection to the runtime, without CopilotKit's core. */
export function ChatProvider({ runtimeUrl, labels, children, ...options }: OrielProviderProps) {
  if (typeof runtimeUrl !== "string" || !runtimeUrl) {
    throw new Error('Oriel needs a `runtimeUrl`: the address of the runtime, such as "/api/oriel".');
  }
  // The other options change without a new connection.
  const chat = useMemo(() => new Chat(runtimeUrl, options), [runtimeUrl]);
  // Runs before any child's effect, so a request made from one has the newest headers.
  useInsertionEffect(() => {
    chat.options = options;
  });
  // Mounting reads the thread id from the options.
  useEffect(() => chat.mount(), [chat, options.threadId]);

  return (
    <ChatContext.Provider value={chat}>
      <Overrides context={LabelsContext} values={labels}>
        {children}
      </Overrides>
    </ChatContext.Provider>
  );
}
