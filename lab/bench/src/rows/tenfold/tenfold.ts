import type { Row, Sample, Scope } from "../../row.ts";

interface Work extends Pick<Row, "id" | "samples" | "warmUps"> {
  /** Describes the work at a size. */
  title(size: string): string;
  usual: number;
  setUp(scope: Scope): Promise<(size: number) => Sample | Promise<Sample>>;
}

/** The same work at its usual size and at ten times that, which shows whatever grows faster than its job. */
export function tenfold({ id, title, usual, setUp, ...counts }: Work): Row {
  return {
    ...counts,
    id: `tenfold-${id}`,
    title: title((10 * usual).toLocaleString("en")),
    unit: "ms",
    against: usual.toLocaleString("en"),
    goal: { ratio: 0.1 },
    async setUp(scope) {
      const atSize = await setUp(scope);
      return { subject: await atSize(10 * usual), baseline: await atSize(usual) };
    },
  };
}
