import { quoted } from "@oriel/app-kit/internal/untrusted";
import type { SetAside } from "../../catalogue/set-aside.ts";
import { LIFECYCLE } from "../../partners/extensions.ts";
import type { PartnerTool } from "../../partners/tools/partner-tool.ts";
import type { LifecycleEvent } from "./tables.ts";

interface Handler {
  tool: PartnerTool;
  takesReason: boolean;
}

/** The deprecated form, in which a catalogue entry names the tools. */
export type NamedHandlers = Partial<Record<LifecycleEvent, string>>;

const isEvent = (event: unknown): event is LifecycleEvent => event === "ready" || event === "removing";

function problemOf({ lifecycle, definition }: PartnerTool, marked: PartnerTool[]): string | undefined {
  if (!isEvent(lifecycle)) return `its \`event\` is ${quoted(lifecycle ?? "", 50)}, and must be "ready" or "removing"`;
  if (marked.filter((other) => other.lifecycle === lifecycle).length > 1) return "another tool has the same `event`";
  if (definition.inputSchema.required?.length) return "its input has `required` properties";
  if (definition.execution?.taskSupport === "required") return 'its `execution.taskSupport` is "required"';
  return undefined;
}

/** The tool for each event, and why others that are marked will not be called. */
export function readHandlers(tools: PartnerTool[], extensions: string[], named: NamedHandlers = {}) {
  const handlers: Partial<Record<LifecycleEvent, Handler>> = {};
  const problems: SetAside[] = [];
  const isAnnounced = extensions.includes(LIFECYCLE);
  const marked = tools.filter(({ lifecycle }) => lifecycle !== undefined);
  for (const tool of marked) {
    const { name, inputSchema } = tool.definition;
    const reason = isAnnounced ? problemOf(tool, marked) : `its server's \`capabilities.extensions\` lack ${LIFECYCLE}`;
    const takesReason = Object.hasOwn(inputSchema.properties ?? {}, "reason");
    if (reason) problems.push({ kind: "lifecycle handler", name, reason });
    else handlers[tool.lifecycle as LifecycleEvent] = { tool, takesReason };
  }
  for (const [event, name] of Object.entries(isAnnounced ? {} : named)) {
    if (name === undefined) continue;
    const tool = tools.find(({ definition }) => definition.name === name);
    if (tool) handlers[event as LifecycleEvent] = { tool, takesReason: true };
    else problems.push({ kind: "lifecycle handler", name, reason: "`lifecycle` names it, and there is no such tool" });
  }
  return { handlers, problems };
}
