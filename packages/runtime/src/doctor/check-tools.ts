import { assessTool } from "../catalogue/assess-tool.ts";
import type { Connection } from "../partners/connections/connection.ts";
import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import { createPolicy } from "../partners/tools/policy.ts";
import { modelToolName } from "../partners/tools/tool-name.ts";
import { counted, type Finding, fault, ifAny, note, type Stage, skipped, stage, warning } from "./report.ts";
import type { Endpoint } from "./visit.ts";

/** A tool beside its metadata as the server wrote it. Each rule looks for what the runtime's reading has lost. */
interface Written extends PartnerTool {
  meta: Record<string, unknown>;
  ui: Record<string, unknown>;
}

const FLAT_KEY = "ui/resourceUri";
const forModel = ({ audience }: PartnerTool) => audience.includes("model");

function checkMetadata(tools: PartnerTool[], endpoint: Endpoint): Finding[] {
  const written = tools.map((tool): Written => {
    const meta = tool.definition._meta ?? {};
    return { ...tool, meta, ui: Object(meta.ui) };
  });
  const where = (test: (tool: Written) => unknown) => written.filter(test).map(({ definition }) => definition.name);
  const policy = createPolicy(endpoint);
  return ifAny(
    fault(
      "resource_uri_invalid",
      "These tools name an app by something other than a ui:// URI, so they show only text.",
      'Serve the HTML as a resource, and set _meta: { ui: { resourceUri: "ui://…" } }.',
      where(
        ({ resourceUri, meta, ui }) =>
          !resourceUri && (ui.resourceUri ?? meta[FLAT_KEY] ?? typeof meta.ui === "string"),
      ),
    ),
    fault(
      "visible_to_nobody",
      "Neither the model nor an app may call these tools.",
      'Make _meta.ui.visibility a list with "model", "app" or both, or leave it out.',
      where(({ audience }) => audience.length === 0),
    ),
    warning(
      "resource_uri_conflict",
      `These tools name one app in _meta.ui.resourceUri and another in _meta["${FLAT_KEY}"]. Hosts differ in which they take.`,
      "Give both the same URI.",
      where(({ meta, ui }) => ui.resourceUri && meta[FLAT_KEY] && ui.resourceUri !== meta[FLAT_KEY]),
    ),
    warning(
      "resource_uri_deprecated",
      `These tools name their app only in the deprecated _meta["${FLAT_KEY}"], which Oriel reads and other hosts may not.`,
      "Set _meta.ui.resourceUri too. registerAppTool writes both.",
      where(({ resourceUri, ui }) => resourceUri && !ui.resourceUri),
    ),
    warning(
      "chatgpt_only",
      'These tools name their app only in ChatGPT\'s "openai/outputTemplate", so they show only text.',
      "Set _meta.ui.resourceUri too, and serve the page as an MCP App.",
      where(({ resourceUri, meta }) => !resourceUri && meta["openai/outputTemplate"]),
    ),
    warning(
      "csp_on_tool",
      "These tools carry a csp or permissions, which hosts ignore on a tool.",
      "Put them in the _meta.ui of the content that resources/read returns.",
      where(({ ui }) => ui.csp ?? ui.permissions),
    ),
    warning(
      "no_description",
      "These tools have no description, so the model must guess when to use them.",
      "Say in each description what the tool does and when it is the right one.",
      where((tool) => forModel(tool) && !tool.definition.description?.trim()),
    ),
    note(
      "renamed",
      "Some providers refuse these names, so the model sees them in another form.",
      where((tool) => forModel(tool) && modelToolName("s", tool.definition.name) !== `s__${tool.definition.name}`),
    ),
    note(
      "asks_approval",
      "The chat asks the person before the model calls these tools, unless you trust the server. Annotate those that only read with readOnlyHint: true.",
      where((tool) => policy(tool, "model") === "ask"),
    ),
  );
}

export function checkTools({ tools, setAside, client }: Connection, endpoint: Endpoint): Stage {
  const cut = setAside
    .filter(({ kind }) => kind === "list")
    .map(({ name, reason }) =>
      fault(
        "list_cut",
        `The rest of ${name} is not read: ${reason}.`,
        "List less, and leave out nextCursor on the last page.",
      ),
    );
  if (tools.length + setAside.length === 0) {
    const found = client.getServerCapabilities()?.tools
      ? warning(
          "no_tools",
          "The server lists no tools, so it adds nothing to a chat.",
          "Register a tool, or pass a key that may see them.",
        )
      : warning(
          "no_tools_capability",
          "The server declares no tools capability, so it is not asked for any.",
          "Add tools: {} to the server's capabilities.",
        );
    return stage("tools", "None", [found]);
  }
  const withApps = tools.filter(({ resourceUri }) => resourceUri).length;
  const summary = `${counted(tools.length, "tool")}: ${tools.filter(forModel).length} for the model, ${withApps} with an app`;
  return stage("tools", summary, [...cut, ...checkMetadata(tools, endpoint)]);
}

export function checkSchemas({ tools, setAside }: Connection): Stage {
  const lost = setAside
    .filter(({ kind }) => kind === "tool")
    .map(({ name, reason }) => `${name || "(no name)"}: ${reason}`);
  const offered = tools.filter(forModel).flatMap(({ definition }) => {
    const assessment = assessTool(definition);
    return assessment.status === "set-aside" ? [] : assessment;
  });
  if (offered.length + lost.length === 0) return skipped("schemas", "No tool is for the model");
  const rewritten = offered.filter(({ status }) => status === "rewritten");
  return stage(
    "schemas",
    `${offered.length} of ${offered.length + lost.length} can be offered to the model`,
    ifAny(
      fault(
        "tool_set_aside",
        "The model is not offered these tools.",
        "Correct what is named. Each tool needs a name of its own, and an inputSchema that describes an object.",
        lost,
      ),
      note(
        "schema_rewritten",
        "The model gets these in a form that every provider takes.",
        rewritten.map(({ definition, changes }) => `${definition.name}: ${changes.join("; ")}`),
      ),
    ),
  );
}
