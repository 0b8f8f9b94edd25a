import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { OrielError, type User } from "@oriel/app-kit";
import { applyEdit } from "../../model/apply-edit.ts";
import type { ActiveFilter, Dashboard, DashboardContent } from "../../model/dashboard.ts";
import { outline } from "../../model/describe.ts";
import type { Edit } from "../../model/edit.ts";
import { changeFilters, survivingFilters } from "../../model/filters.ts";
import type { DataEngine } from "../data/engine.ts";
import type { Checks } from "./checks.ts";
import type { DashboardStore, DashboardSummary, StoredDashboard } from "./dashboard-store.ts";
import type { DataVersions } from "./data-versions.ts";
import { afterEdit, step } from "./history.ts";

const MAX_DASHBOARDS = 1000;
const SUGGESTED_DASHBOARDS = 10;

export interface DashboardsOptions {
  store: DashboardStore;
  checks: Checks;
  engine: DataEngine;
  versions: DataVersions;
  urlOf?(dashboardId: string): string;
  onChange(user: User, dashboardId: string): void;
}

const isSame = (a: unknown, b: unknown) =>
  isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));

/** Each user's dashboards, and the rules by which they change. */
export class Dashboards {
  readonly #options: DashboardsOptions;

  constructor(options: DashboardsOptions) {
    this.#options = options;
  }

  list(user: User, { archived = false, limit = MAX_DASHBOARDS } = {}): Promise<DashboardSummary[]> {
    return this.#options.store.list(user, { archived, limit });
  }

  /** The dashboard as it is, or as it was at `revision`. */
  async get(user: User, id: string, revision?: number): Promise<Dashboard> {
    const stored = await this.#require(user, id);
    if (revision === undefined) return this.#present(stored);
    return this.#present({ ...stored, revision, content: await this.#contentAt(stored, revision), filters: [] });
  }

  /** If the user has a dashboard with this `id` already, gives that one. */
  async create(
    user: User,
    edit: Edit & { title: string },
    id = `d${randomBytes(8).toString("hex")}`,
  ): Promise<Dashboard> {
    const { store, onChange } = this.#options;
    const history = { undo: [], redo: [] };
    const content = { title: edit.title, widgets: [], variables: [] };
    const blank = { id, revision: 0, filterRevision: 0, content, filters: [], history };
    const created = { ...(await this.#edited(blank, edit)), revision: 1, history };
    if (!(await store.insert(user, created, MAX_DASHBOARDS))) return this.get(user, id);
    onChange(user, created.id);
    return this.#present(created);
  }

  /** An edit that was stored before under this `editId` changes nothing, and gives the revision that it made. */
  edit(user: User, id: string, revision: number, edit: Edit, editId?: string): Promise<Dashboard> {
    const next = async (stored: StoredDashboard) => {
      if (stored.revision === revision) return this.#edited(stored, edit);
      const isPast = revision >= 0 && revision < stored.revision;
      if (editId && isPast && (await this.#options.store.wasMadeBy(stored, revision + 1, editId))) {
        return { ...stored, revision: revision + 1, content: await this.#contentAt(stored, revision + 1) };
      }
      const cause = `Nothing was changed: the edit names revision ${revision}, and the dashboard is at ${stored.revision}.`;
      throw new OrielError("stale_revision", `${cause}\n${outline(await this.#present(stored))}`, { status: 409 });
    };
    return this.#change(user, id, next, editId);
  }

  setFilters(user: User, id: string, filters: ActiveFilter[]): Promise<Dashboard> {
    return this.#change(user, id, (stored) => this.#edited(stored, { filters }));
  }

  async #change(
    user: User,
    id: string,
    next: (stored: StoredDashboard) => Promise<StoredDashboard>,
    editId?: string,
  ): Promise<Dashboard> {
    // A round is lost only to another change that was stored, so this ends.
    for (;;) {
      const before = await this.#require(user, id);
      const after = await next(before);
      if (after.revision <= before.revision && after.filterRevision === before.filterRevision)
        return this.#present(after);
      if (!(await this.#options.store.replace(before, after, editId))) continue;
      this.#options.onChange(user, id);
      return this.#present(after);
    }
  }

  async #edited(stored: StoredDashboard, edit: Edit): Promise<StoredDashboard> {
    const { checks } = this.#options;
    if (edit.history && edit.restore) throw new OrielError("invalid_edit", "Give `history` or `restore`, not both.");
    const travel = edit.history && step(stored.history, edit.history, stored.revision);
    const target = travel?.target ?? edit.restore;
    const base = target === undefined ? stored.content : await this.#contentAt(stored, target);
    const content = applyEdit(base, edit);
    checks.content(content, base);
    checks.filters(content, edit.filters ?? []);

    const filters = changeFilters(survivingFilters(stored.filters, stored.content, content), edit.filters ?? []);
    const filterRevision = stored.filterRevision + Number(!isSame(filters, stored.filters));
    if (!travel && isSame(content, stored.content)) return { ...stored, filters, filterRevision };
    const history = travel?.history ?? afterEdit(stored.history, stored.revision);
    return { id: stored.id, revision: stored.revision + 1, filterRevision, content, filters, history };
  }

  async #require(user: User, id: string): Promise<StoredDashboard> {
    const stored = await this.#options.store.find(user, id);
    if (stored) return stored;
    const own = await this.list(user, { limit: SUGGESTED_DASHBOARDS });
    const known = own.map((summary) => `${summary.id} (${JSON.stringify(summary.title)})`).join(", ");
    const message = `You have no dashboard ${JSON.stringify(id)}.${known && ` The most recent are: ${known}.`}`;
    throw new OrielError("dashboard_not_found", message, { status: 404 });
  }

  async #contentAt(stored: StoredDashboard, revision: number): Promise<DashboardContent> {
    const content = await this.#options.store.contentAt(stored, revision);
    if (content) return content;
    throw new OrielError(
      "revision_not_found",
      `There is no revision ${revision}. They run from 1 to ${stored.revision}.`,
      {
        status: 404,
      },
    );
  }

  async #present({ content, history, ...stored }: StoredDashboard): Promise<Dashboard> {
    const { engine, versions, urlOf } = this.#options;
    const used = new Set([
      ...content.widgets.map(({ query }) => query?.dataset),
      ...content.variables.map((v) => v.dataset),
    ]);
    const names = engine.datasets.map(({ name }) => name).filter((name) => used.has(name));
    return {
      ...stored,
      ...content,
      dataVersion: (await versions.of(names)).join(" "),
      canUndo: history.undo.length > 0,
      canRedo: history.redo.length > 0,
      url: urlOf?.(stored.id),
    };
  }
}
