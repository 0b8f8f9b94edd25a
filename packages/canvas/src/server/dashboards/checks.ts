import { OrielError } from "@oriel/app-kit";
import { parseInput } from "@oriel/app-kit/internal";
import type { z } from "zod";
import { unknownId } from "../../model/apply-edit.ts";
import {
  type ActiveFilter,
  builtInOptionsSchema,
  type DashboardContent,
  MAX_VARIABLES,
  MAX_WIDGETS,
  type Variable,
  type Widget,
} from "../../model/dashboard.ts";
import type { ColumnType } from "../../model/data.ts";
import type { Filter } from "../../model/query.ts";
import { fits, WIDGET_TYPES } from "../../model/widget-types.ts";
import type { DataEngine } from "../data/engine.ts";

export interface CustomWidget {
  /** Tells the model what it shows and what query it takes. */
  description: string;
  options?: z.ZodType;
}

const MAX_CONTENT_CHARACTERS = 1_000_000;

const RANGE = ["gte", "gt", "lte", "lt"];

const VARIABLES: Record<Variable["type"], { types?: ColumnType[]; conditions: string[] }> = {
  select: { conditions: ["in"] },
  multiSelect: { conditions: ["in"] },
  dateRange: { types: ["date", "timestamp"], conditions: RANGE },
  numberRange: { types: ["number"], conditions: RANGE },
};

const refuse = (message: string) => new OrielError("invalid_edit", message);

/** In a batch, an error has to say which item it is about. */
function about(subject: string, check: () => void): void {
  try {
    check();
  } catch (cause) {
    if (!OrielError.isInstance(cause)) throw cause;
    throw new OrielError(cause.code, `${subject}: ${cause.message}`, { status: cause.status, cause });
  }
}

function checkVariableFilter({ type, column }: Variable, [filter, ...more]: Filter[]): void {
  const { conditions } = VARIABLES[type];
  const { column: named, ...given } = filter ?? { column };
  if (more.length > 0 || named !== column || Object.keys(given).some((key) => !conditions.includes(key))) {
    throw refuse(`It takes one filter on the column "${column}", with ${conditions.join(", ")}.`);
  }
  if (type === "select" && (filter?.in?.length ?? 0) > 1) throw refuse("A select holds one value. Use a multiSelect.");
}

/** Refuses what could not be shown, before it is stored. */
export class Checks {
  readonly #engine: DataEngine;
  readonly #custom: ReadonlyMap<string, CustomWidget>;

  constructor(engine: DataEngine, custom: Record<string, CustomWidget>) {
    this.#engine = engine;
    this.#custom = new Map(Object.entries(custom));
  }

  /** Checks only what changed, so that a widget whose column has gone does not block the edit of another. */
  content(after: DashboardContent, before: DashboardContent): void {
    if (after.widgets.length > MAX_WIDGETS || after.variables.length > MAX_VARIABLES) {
      throw refuse(`A dashboard holds at most ${MAX_WIDGETS} widgets and ${MAX_VARIABLES} variables.`);
    }
    if (JSON.stringify(after).length > MAX_CONTENT_CHARACTERS) throw refuse("A dashboard holds at most 1 MB.");
    const key = (item: Widget | Variable) => JSON.stringify({ ...item, layout: undefined });
    const known = new Set([...before.widgets, ...before.variables].map(key));
    const isNew = (item: Widget | Variable) => !known.has(key(item));
    for (const widget of after.widgets.filter(isNew)) about(`Widget "${widget.id}"`, () => this.widget(widget));
    for (const variable of after.variables.filter(isNew)) {
      about(`Variable "${variable.id}"`, () => this.#variable(variable));
    }
  }

  widget({ type, query, options = {} }: Omit<Widget, "layout">): void {
    const builtIn = WIDGET_TYPES.get(type);
    if (!builtIn && !this.#custom.has(type)) {
      const types = [...WIDGET_TYPES.keys(), ...this.#custom.keys()];
      throw refuse(`There is no widget type "${type}". The types are: ${types.join(", ")}.`);
    }
    if (builtIn && !fits(builtIn, query)) throw refuse(`The type ${type} needs ${builtIn.needs}.`);
    const schema = builtIn ? builtInOptionsSchema : this.#custom.get(type)?.options;
    if (schema) parseInput(schema, options, { code: "invalid_edit", subject: "options" });
    if (query) this.#engine.check(query);
  }

  filters({ widgets, variables }: DashboardContent, filters: readonly ActiveFilter[]): void {
    const charts = widgets.filter(({ query }) => query);
    for (const { source, where } of filters.filter((filter) => filter.where.length > 0)) {
      const variable = variables.find(({ id }) => id === source);
      const dataset = variable?.dataset ?? charts.find(({ id }) => id === source)?.query?.dataset;
      if (!dataset) throw unknownId(source, [...variables, ...charts], "variable or chart");
      about(`The filter from "${source}"`, () => {
        if (variable) checkVariableFilter(variable, where);
        this.#engine.check({ dataset, measures: [{ op: "count" }] }, where);
      });
    }
  }

  #variable(variable: Variable): void {
    const { types } = VARIABLES[variable.type];
    for (const { dataset, column } of [variable, ...(variable.also ?? [])]) {
      const [found] = this.#engine.check({ dataset, columns: [column] });
      if (!types || types.some((type) => type === found?.type)) continue;
      const all = this.#engine.datasets.find(({ name }) => name === dataset)?.columns ?? [];
      const usable = all.filter(({ type }) => types.includes(type)).map(({ name }) => name);
      throw refuse(
        `A ${variable.type} cannot use "${column}". In ${dataset} it can use: ${usable.join(", ") || "none"}.`,
      );
    }
  }
}
