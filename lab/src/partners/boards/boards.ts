import { McpServer } from "@modelcontextprotocol/server";
import { capacityOf, expectedTime, FLIGHTS, type Flight } from "../../airline/flights.ts";

interface Board {
  title: string;
  description: string;
  icon: string;
  columns: Record<string, (flight: Flight) => string>;
  facet?: { title: string; count: number };
}

/** Two read-only apps over the morning's departures. */
export const BOARDS: Record<string, Board> = {
  gates: {
    title: "Gates",
    description: "Which flight leaves from which gate, and when.",
    icon: "plane",
    columns: {
      Gate: ({ gate }) => gate,
      Flight: ({ number }) => number,
      To: ({ destination }) => destination,
      Leaves: expectedTime,
      Status: ({ delayMinutes, boarding }) =>
        delayMinutes ? `<mark>${delayMinutes} min late</mark>` : boarding ? "Boarding" : "On time",
    },
    facet: { title: "Delayed departures", count: FLIGHTS.filter(({ delayMinutes }) => delayMinutes > 0).length },
  },
  loads: {
    title: "Loads",
    description: "How full each departure is.",
    icon: "chart-bar",
    columns: {
      Flight: ({ number }) => number,
      To: ({ destination }) => destination,
      Aircraft: ({ aircraft }) => aircraft,
      Booked: (flight) => `${flight.booked} of ${capacityOf(flight)}`,
      Load: (flight) => `<progress aria-label="Load" value="${flight.booked}" max="${capacityOf(flight)}"></progress>`,
    },
  },
};

/** It never reads the host context, so all of its look comes from the stylesheet that the shell puts before it. */
const pageOf = ({ title, columns }: Board) => `<!doctype html>
<html lang="en"><title>${title}</title>
<style>
  main { max-width: 880px; margin: auto; padding: var(--nb-gutter-wide); font-size: 13px; overflow-x: auto }
  @media (width <= 640px) { main { padding: var(--nb-gutter-narrow) } }
  table { width: 100%; border-spacing: 0; border: 1px solid var(--color-border-secondary); border-radius: var(--border-radius-lg) }
  th, td { height: 40px; padding: 0 12px; text-align: start; white-space: nowrap }
  th { color: var(--color-text-secondary); font-weight: var(--font-weight-medium) }
  td { border-top: 1px solid var(--color-border-secondary) }
  mark { background: none; color: var(--color-text-warning) }
</style>
<main><table>
<tr>${Object.keys(columns)
  .map((name) => `<th>${name}`)
  .join("")}
${FLIGHTS.map(
  (flight) =>
    `<tr>${Object.values(columns)
      .map((cell) => `<td>${cell(flight)}`)
      .join("")}`,
).join("\n")}
</table></main>
<script>
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  onmessage = ({ data }) => {
    if (data.result) post({ method: "ui/notifications/initialized" });
    else if ("id" in data) post({ id: data.id, result: {} });
  };
  post({ id: 1, method: "ui/initialize", params: { appInfo: { name: "${title}", version: "1" }, appCapabilities: {} } });
</script>`;

export function createBoardServer(name: string, board: Board): McpServer {
  const extensions = { "ai.nimblebrain/facets": {} };
  const server = new McpServer({ name, version: "1.0.0" }, { capabilities: { extensions } });
  const serve = (
    uri: string,
    listing: { title: string; mimeType: string; _meta?: Record<string, unknown> },
    text: string,
  ) =>
    server.registerResource(listing.title, uri, listing, () => ({
      contents: [{ uri, mimeType: listing.mimeType, text }],
    }));

  serve(`ui://${name}/board`, { title: board.title, mimeType: "text/html;profile=mcp-app" }, pageOf(board));
  if (board.facet) {
    const { title, count } = board.facet;
    const _meta = { "ai.nimblebrain/facets": { level: "warning" } };
    serve(`${name}://facet`, { title, mimeType: "application/json", _meta }, JSON.stringify({ count }));
  }
  return server;
}
