/** Each group's label, and how many calendar days back it reaches. */
const GROUPS = [
  ["today", 0],
  ["yesterday", 1],
  ["lastWeek", 7],
  ["lastMonth", 30],
] as const;

export type DateGroup = (typeof GROUPS)[number][0] | "older";

/** By the reader's own calendar, in which a day may have 23 or 25 hours. */
function dateGroupOf(time: number, now: Date): DateGroup {
  const startOf = (daysBack: number) => new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysBack).getTime();
  return GROUPS.find(([, daysBack]) => time >= startOf(daysBack))?.[0] ?? "older";
}

export function groupByDate<T extends { updatedAt: number }>(items: readonly T[], now: Date): [DateGroup, T[]][] {
  const groups = new Map<DateGroup, T[]>();
  for (const item of items) {
    const group = dateGroupOf(item.updatedAt, now);
    if (!groups.has(group)) groups.set(group, []);
    groups.get(group)?.push(item);
  }
  return [...groups];
}
