import { OrielError, type User } from "@oriel/app-kit";
import { messageOf, parseInput } from "@oriel/app-kit/internal";
import { z } from "zod";
import { type Filter, filterSchema } from "../../model/query.ts";
import type { ScopeFunction } from "./config.ts";
import { BOUNDS, type Condition, conditionsOf } from "./query/conditions.ts";
import type { Relation } from "./sql/select.ts";

const VALUE_TESTS = ["contains", ...BOUNDS];
const CONDITIONS = ["in", "notIn", ...VALUE_TESTS];

/** A user may belong to more things than a person would pick in a filter. */
const list = z.array(filterSchema.shape.in.unwrap().element).max(50_000).optional();

const scopeSchema = z
  .array(
    filterSchema
      .extend({ in: list, notIn: list, contains: z.string().min(1).optional() })
      .refine((filter) => !Object.values<unknown>(filter).includes(undefined), "has a value that is undefined")
      .refine((filter) => CONDITIONS.some((key) => key in filter), "has no condition"),
    'It must return a list of filters, or "all"',
  )
  .min(1, 'The list is empty. Return "all" for every row, or a filter with `in: []` for none');

/** Its message is for the log alone, because it may name hidden columns. */
export class ScopeError extends Error {
  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

/** The user's filters. A slip in the product's function, such as a missing field, must never widen what is seen. */
export async function scopeFilters(scope: ScopeFunction | undefined, user: User): Promise<Filter[]> {
  if (!scope) return [];
  let result: unknown;
  try {
    result = await scope({ user });
  } catch (error) {
    throw OrielError.isInstance(error) ? error : new ScopeError(error);
  }
  try {
    return result === "all" ? [] : parseInput(scopeSchema, result, { code: "scope_failed", subject: "scope" });
  } catch (error) {
    throw new ScopeError(error);
  }
}

/** Checks the filters against all the stored columns, hidden ones included. */
export function scopeConditions(filters: Filter[], { fields }: Relation, name: string, timeZone: string): Condition[] {
  if (filters.length === 0) return [];
  const columns = [...fields].map(([column, { type }]) => ({ name: column, label: column, type }));
  // A column of nulls alone has no known type, so all that matters is whether null passes.
  const checkable = filters.map((filter) => {
    const { column, in: list = [null], notIn } = filter;
    if (fields.get(column)?.size !== 1) return filter;
    const passes = list.includes(null) && !notIn?.includes(null) && !VALUE_TESTS.some((op) => op in filter);
    return { column, in: passes ? [null] : [] };
  });
  try {
    return conditionsOf({ name, timeZone, columns }, checkable);
  } catch (error) {
    throw new ScopeError(error);
  }
}
