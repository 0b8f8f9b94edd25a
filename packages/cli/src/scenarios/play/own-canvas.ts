import { OrielError } from "@oriel/app-kit";
import { actionClient, overRest } from "@oriel/app-kit/client";
import type { CanvasApi } from "@oriel/canvas/server";
import type { Page } from "@playwright/test";
import type { Scenario } from "../format/schema.ts";
import { list } from "./unmet.ts";

/** A canvas server's base path, and what signs in there. */
type Address = NonNullable<Scenario["canvas"]>;

const callsTo = ({ url, headers }: Address) => overRest(`${url.replace(/\/+$/, "")}/actions`, { headers });

export const canvasApiAt = (address: Address) => actionClient(callsTo(address)) as CanvasApi;

/** Fails, with the remedy, unless the product's canvas answers. */
export async function reachCanvas(address: Address): Promise<void> {
  await canvasApiAt(address)
    .canvas_list({})
    .catch((cause: OrielError) => {
      const advice =
        cause.status === 401
          ? "Give it headers that sign a test user in, such as a cookie."
          : "Start the product, and give the canvas's base path, such as http://localhost:3000/api/canvas.";
      throw new OrielError("unreachable", `The canvas does not answer: ${cause.message}\n${advice}`, { cause });
    });
}

/** The content of the dashboard with this title or id, or else of the latest. */
async function contentOf(api: CanvasApi, wanted?: string) {
  const { dashboards } = await api.canvas_list({});
  const dashboardId = dashboards.find(({ id, title }) => !wanted || [id, title].includes(wanted))?.id;
  if (wanted && !dashboardId) {
    const titles = list(dashboards.map(({ title }) => JSON.stringify(title)));
    throw new OrielError("dashboard_not_found", `There is no dashboard "${wanted}". This user has: ${titles}`);
  }
  const found = dashboardId && (await api.canvas_get({ dashboardId })).dashboard;
  return (
    found && { title: found.title, description: found.description, widgets: found.widgets, variables: found.variables }
  );
}

/**
 * Makes the dashboard for one run. Filters and edits are stored, so two runs cannot share one, and the product's own
 * must stay as it is.
 */
export async function makeDashboard(api: CanvasApi, { copy, title, ...rest }: Scenario["dashboard"] = {}) {
  const content = title ? { title, ...rest } : await contentOf(api, copy);
  return content ? (await api.canvas_create(content)).dashboardId : undefined;
}

export async function archiveDashboard(api: CanvasApi, dashboardId: string): Promise<void> {
  const { dashboard } = await api.canvas_get({ dashboardId });
  if (dashboard) await api.canvas_edit({ dashboardId, revision: dashboard.revision, archived: true });
}

/** Has the product answer the lab's native canvas, which polls where it is given no socket. */
export async function divertCanvas(page: Page, labUrl: string, product: Address): Promise<void> {
  const call = callsTo(product);
  await page.route(`${labUrl}/api/canvas/socket-ticket`, (route) => route.fulfill({ json: { ticket: null } }));
  await page.route(`${labUrl}/api/canvas/actions/*`, async (route, request) => {
    const answer = await call(request.url().split("/").at(-1) ?? "", request.postDataJSON()).then(
      (json) => ({ json }),
      ({ status, code, message }: OrielError) => ({ status, json: { code, message } }),
    );
    await route.fulfill(answer);
  });
}
