import { expect } from "vitest";
import type { Product } from "./product.ts";

const call = (product: Product, action: string, body: object) =>
  product.request(`/api/canvas/actions/${action}`, { body });

/** A dashboard, and the last edit that any process said it had saved. */
export async function newDashboard(first: Product) {
  const { dashboardId } = await (await call(first, "canvas_create", { title: "Sales" })).json();
  let saved = { revision: 1, title: "Sales" };
  let unanswered: typeof saved | undefined;
  let edits = 0;

  return {
    dashboardId,
    edits: () => saved.revision - 1,

    /** Gives the answer's status and body. */
    async edit(product: Product) {
      const title = `Edit ${++edits}`;
      unanswered = { revision: saved.revision + 1, title };
      const response = await call(product, "canvas_edit", { dashboardId, revision: saved.revision, title });
      const body = await response.json();
      if (response.ok) saved = unanswered;
      unanswered = undefined;
      return { status: response.status, ...body };
    },

    /** Each edit builds on the last, so a lost one shows in the revision. One that got no answer may be there too. */
    async expectSaved(product: Product) {
      const { dashboard } = await (await call(product, "canvas_get", { dashboardId })).json();
      const found = { revision: dashboard?.revision, title: dashboard?.title };
      expect([saved, ...(unanswered ? [unanswered] : [])], "every saved edit is there").toContainEqual(found);
      saved = found;
      unanswered = undefined;
    },
  };
}

export type Dashboard = Awaited<ReturnType<typeof newDashboard>>;
