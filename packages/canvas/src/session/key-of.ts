const byName = ([a]: [string, unknown], [b]: [string, unknown]) => (a < b ? -1 : 1);

/** Equal for equal JSON. Fields are sorted, because the server hands them back in its schema's order. */
export function keyOf(value: unknown): string {
  return JSON.stringify(value ?? null, (_, part) =>
    part && typeof part === "object" && !Array.isArray(part)
      ? Object.fromEntries(Object.entries(part).sort(byName))
      : part,
  );
}

export const isSame = (a: unknown, b: unknown) => a === b || keyOf(a) === keyOf(b);

/** The old object if it says the same, so that what was drawn from it is not drawn again. */
const reuse = <T>(before: T | undefined, after: T): T =>
  before !== undefined && isSame(before, after) ? before : after;

/** Likewise for each item of a list, and for the list itself. */
export function reuseEach<T>(before: T[] | undefined, after: T[], idOf: (item: T) => string): T[] {
  const known = new Map(before?.map((item) => [idOf(item), item]));
  const items = after.map((item) => reuse(known.get(idOf(item)), item));
  return before?.length === items.length && items.every((item, index) => item === before[index]) ? before : items;
}
