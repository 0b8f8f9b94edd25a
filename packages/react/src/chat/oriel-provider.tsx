import { CopilotKitContext, useCopilotKit } from "@copilotkit/react-core/v2/context";
import { useRenderToolCall } from "@copilotkit/react-core/v2/headless";
import { type ReactNode, useMemo } from "react";
import { useStore } from "../core/use-store.ts";
import { coreOf } from "../thread/copilot-core.ts";
import { useChat } from "./chat-context.ts";
import { ChatProvider, type OrielProviderProps } from "./chat-provider.tsx";
import { ErrorBoundary } from "./error-boundary.tsx";
import { CallRendererContext, type CallRendererProps } from "./rows/tool-call.tsx";

export type { OrielProviderProps };

/** Shows what the product's hooks render for a call, if anything. */
function HookedCall({ row: { id, name, args, result }, children: card }: CallRendererProps) {
  const { copilotkit } = useCopilotKit();
  const renderToolCall = useRenderToolCall();
  const custom =
    copilotkit.renderToolCalls.some((renderer) => renderer.name === name || renderer.name === "*") &&
    renderToolCall({
      toolCall: { id, type: "function", function: { name, arguments: args } },
      toolMessage: result === undefined ? undefined : { id, role: "tool", toolCallId: id, content: result },
    });
  return custom ? <ErrorBoundary fallback={card}>{custom}</ErrorBoundary> : card;
}

function CopilotScope({ children }: { children: ReactNode }) {
  const copilotkit = coreOf(useChat().copilot);
  const executingToolCallIds = useStore(copilotkit.executingToolCallIds);
  const copilot = useMemo(() => ({ copilotkit, executingToolCallIds }), [copilotkit, executingToolCallIds]);
  return (
    <CopilotKitContext.Provider value={copilot}>
      <CallRendererContext.Provider value={HookedCall}>{children}</CallRendererContext.Provider>
    </CopilotKitContext.Provider>
  );
}

/** Connects to the runtime, for `OrielChat`, `useOrielChat` and CopilotKit's hooks below it. */
export function OrielProvider({ children, ...props }: OrielProviderProps) {
  return (
    <ChatProvider {...props}>
      <CopilotScope>{children}</CopilotScope>
    </ChatProvider>
  );
}
