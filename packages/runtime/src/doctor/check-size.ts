import type { PartnerTool } from "../partners/tools/partner-tool.ts";
import { MAX_MESSAGE_BYTES } from "../partners/transports/meter.ts";
import type { App } from "./check-apps.ts";
import { ifAny, type Stage, stage, warning } from "./report.ts";

/** The published example apps are under 1 MiB. */
const HEAVY_PAGE_BYTES = 4 * 2 ** 20;
/** About 5,000 tokens. */
const HEAVY_TOOL_CHARACTERS = 20_000;

const sized = (bytes: number) =>
  bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${Number((bytes / 2 ** 20).toFixed(1))} MiB`;
const characters = (count: number) => `${count.toLocaleString("en")} characters`;

export function checkSize(tools: PartnerTool[], apps: App[]): Stage {
  const offers = tools.flatMap(({ definition: { name }, offer, audience }) =>
    offer && audience.includes("model") ? { name, size: offer.size } : [],
  );
  const pages = apps.map(({ uri, resource }) => ({ uri, size: Buffer.byteLength(resource.html) }));
  const total = offers.reduce((sum, { size }) => sum + size, 0);
  const largest = Math.max(...pages.map(({ size }) => size));
  const findings = ifAny(
    warning(
      "heavy_app",
      `These apps are slow to open, and one whose answer passes ${sized(MAX_MESSAGE_BYTES)} does not open at all.`,
      "Minify the page, and move large images, fonts and data to an origin in _meta.ui.csp.resourceDomains.",
      pages.filter(({ size }) => size > HEAVY_PAGE_BYTES).map(({ uri, size }) => `${uri}: ${sized(size)}`),
    ),
    warning(
      "heavy_tool",
      "These tools add thousands of tokens to each request to the model.",
      "Shorten their descriptions, and move long lists of values to a tool that looks them up.",
      offers.filter(({ size }) => size > HEAVY_TOOL_CHARACTERS).map(({ name, size }) => `${name}: ${characters(size)}`),
    ),
  );
  const summary = `The model reads ${characters(total)} of tools${pages.length > 0 ? `, and the largest app is ${sized(largest)}` : ""}`;
  return stage("size", summary, findings);
}
