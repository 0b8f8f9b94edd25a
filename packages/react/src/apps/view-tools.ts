import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import type { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { messageOf } from "../core/runtime-client.ts";
import type { ViewTool } from "../thread/copilot-slot.ts";
import type { Hosting } from "./app-host.ts";
import { cut } from "./app-run.ts";
import type { ConsentGate } from "./consent-gate.ts";
import { wordsOf } from "./conversation-requests.ts";
import { shelfOf } from "./tool-shelf.ts";
import { viewToolName } from "./view-tool-name.ts";

const MAX_TOOLS = 50;
const MAX_SCHEMA_LENGTH = 16_000;
const MAX_DESCRIPTION_LENGTH = 1000;
const MAX_RESULT_LENGTH = 32_000;
const CALL_MS = 30_000;
/** The next turn waits for the list. */
const LIST_MS = 2000;
const RELIST_MS = 500;

/** Why a provider would refuse the whole request over this tool, if so. */
function objectionTo({ inputSchema }: Tool): string | undefined {
  if (JSON.stringify(inputSchema).length > MAX_SCHEMA_LENGTH) return `is over ${MAX_SCHEMA_LENGTH} characters`;
  const keyword = ["anyOf", "oneOf", "allOf", "not", "enum"].find((name) => name in inputSchema);
  return keyword && `has ${keyword} at its top`;
}

function resultText({ content, structuredContent }: CallToolResult): string {
  const words = content.map(wordsOf).filter(Boolean).join("\n");
  return cut(words || JSON.stringify(structuredContent) || "It gave no text.", MAX_RESULT_LENGTH);
}

/** Offers the model the tools that one view provides, for as long as the view lives. */
export class ViewTools {
  readonly #bridge: AppBridge;
  readonly #gate: ConsentGate;
  readonly #run: Hosting;
  /** Ends with the app's page, and with it every list and call that is under way. */
  #session = new AbortController();
  #listing = false;
  #stale = false;

  constructor(bridge: AppBridge, gate: ConsentGate, run: Hosting) {
    this.#bridge = bridge;
    this.#gate = gate;
    this.#run = run;
    bridge.setNotificationHandler("notifications/tools/list_changed", () => this.refresh());
    run.signal.addEventListener("abort", () => this.withdraw());
  }

  /** The app is asked once `due` has settled. The next turn waits from now. */
  refresh(due?: Promise<void>): void {
    const { signal, transport, thread } = this.#run;
    if (signal.aborted || !transport.isInitialized || !this.#bridge.getAppCapabilities()?.tools) return;
    this.#stale = this.#listing;
    if (this.#listing) return;
    this.#listing = true;
    const listed = this.#list(this.#session.signal, due);
    thread?.hold(listed);
    void listed.then(async () => {
      await new Promise((resolve) => setTimeout(resolve, RELIST_MS));
      this.#listing = false;
      if (this.#stale) this.refresh();
    });
  }

  withdraw(): void {
    this.#session.abort(new Error("The app has closed."));
    this.#session = new AbortController();
    shelfOf(this.#run.chat).offer(this.#run.viewId, []);
  }

  async #list(signal: AbortSignal, due?: Promise<void>): Promise<void> {
    const warn = (data: string) => this.#run.log({ level: "warning", logger: "sandbox", data });
    try {
      await due;
      const { tools } = await this.#bridge.listTools({}, { signal, timeout: LIST_MS });
      if (tools.length > MAX_TOOLS) warn(`Only the first ${MAX_TOOLS} of its ${tools.length} tools are offered.`);
      const offered = tools.slice(0, MAX_TOOLS).flatMap((tool) => {
        const objection = objectionTo(tool);
        if (objection) warn(`Its tool ${tool.name} is not offered, because its schema ${objection}.`);
        return objection ? [] : this.#browserTool(tool, signal);
      });
      if (!signal.aborted) shelfOf(this.#run.chat).offer(this.#run.viewId, offered);
    } catch (error) {
      if (!signal.aborted) warn(`Its tools could not be listed: ${messageOf(error)}`);
    }
  }

  #browserTool(tool: Tool, session: AbortSignal): ViewTool {
    const { serverId, serverTitle } = this.#run.view;
    const description = cut(tool.description ?? tool.title ?? tool.name, MAX_DESCRIPTION_LENGTH);
    return {
      name: viewToolName(serverId, tool.name),
      description: `A tool of the open app from ${serverTitle}. The app describes it as: ${description}`,
      parameters: tool.inputSchema,
      handler: (args, { signal }) => this.#call(tool, args, signal ? AbortSignal.any([session, signal]) : session),
    };
  }

  async #call({ name, title, annotations }: Tool, args: Record<string, unknown>, signal: AbortSignal): Promise<string> {
    const question = `${cut(title ?? name, 100)}\n${JSON.stringify(args, null, 2)}`;
    const allowed = annotations?.readOnlyHint === true || (await this.#gate.allows("tool", question, false, signal));
    signal.throwIfAborted();
    if (!allowed) throw new Error("The person did not allow this call.");
    const result = await this.#bridge
      .callTool({ name, arguments: args }, { signal, timeout: CALL_MS })
      .catch((error) => {
        throw new Error(cut(messageOf(error), MAX_RESULT_LENGTH));
      });
    if (result.isError) throw new Error(resultText(result));
    return resultText(result);
  }
}
