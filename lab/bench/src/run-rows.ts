import { measure, type Result } from "./measure.ts";
import { brief } from "./report.ts";
import type { Row } from "./row.ts";

export interface Report {
  machine: string;
  /** `seconds` is how long the row took, with its set-up. */
  results: Array<Result & { seconds: number }>;
  /** Every selected row that has no result. */
  missing: Array<{ id: string; state: "skipped" | "failed" | "waiting"; reason: string }>;
}

/** Yields the report before the first row and after each, so that a run that ends early loses only the row under way. */
export async function* runRows(
  rows: Row[],
  machine: string,
  directory: string,
  log = console.error,
): AsyncGenerator<Report> {
  const results: Report["results"] = [];
  const missing: Report["missing"] = [];
  const reportAfter = (count: number): Report => {
    const waiting = rows
      .slice(count)
      .map(({ id }) => ({ id, state: "waiting" as const, reason: "The run did not get this far." }));
    return { machine, results: [...results], missing: [...missing, ...waiting] };
  };
  yield reportAfter(0);
  for (const [index, row] of rows.entries()) {
    log(`[${index + 1}/${rows.length}] ${row.id}: ${row.title}`);
    const started = performance.now();
    const seconds = () => Math.round((performance.now() - started) / 1000);
    if (row.skip) {
      missing.push({ id: row.id, state: "skipped", reason: row.skip });
      log(`  skipped: ${row.skip}`);
    } else {
      try {
        const result = { ...(await measure(row, directory)), seconds: seconds() };
        results.push(result);
        log(`  done in ${result.seconds} s: ${brief(result)}`);
      } catch (error) {
        missing.push({ id: row.id, state: "failed", reason: String(error).replace(/\n.*/s, "") });
        log(`  failed after ${seconds()} s:`, error);
      }
    }
    yield reportAfter(index + 1);
  }
}
