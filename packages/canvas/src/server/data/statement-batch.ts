import type { Budget } from "./budget.ts";
import type { Condition } from "./query/conditions.ts";
import type { Plan } from "./query/plan.ts";
import type { Snapshot } from "./sources/source.ts";
import { cubeOf } from "./sql/cube.ts";
import { sharePostgresScans } from "./sql/postgres-scan.ts";
import { plainStatement } from "./sql/select.ts";
import { rowsOfEach, type Scan, shareScans } from "./sql/shared-scan.ts";
import type { Statement } from "./sql/statement.ts";
import type { Cell } from "./values/cells.ts";

/** Told of each statement that is sent, and how many requests it answers. */
export type OnStatement = (
  event: Statement & { path: "plain" | "shared" | "cube" | "fallback"; answers: number },
) => void;

interface Job {
  plan: Plan;
  resolve(rows: Cell[][] | Promise<Cell[][]>): void;
}

/** Gathers the plans of one turn of the event loop, and answers them with as few passes over the rows as it can. */
export class StatementBatch {
  readonly #snapshot: Snapshot;
  readonly #budget: Budget;
  readonly #onStatement?: OnStatement;
  readonly #waiting = new Map<string, { where: Condition[]; jobs: Job[] }>();
  readonly #withoutCubes: Promise<unknown>[] = [];

  constructor(snapshot: Snapshot, budget: Budget, onStatement?: OnStatement) {
    this.#snapshot = snapshot;
    this.#budget = budget;
    this.#onStatement = onStatement;
  }

  async rows(plan: Plan, where: Condition[]): Promise<Cell[][]> {
    const { relation, database } = this.#snapshot;
    const { cubes } = database;
    const cube = cubes && cubeOf(relation, where, plan);
    if (!cube) return this.#scan(plan, where);
    const table = cubes.tableOf(cube);
    if (table) {
      const statement = cube.step(table);
      this.#onStatement?.({ ...statement, path: "cube", answers: 1 });
      // Another cube may push this one out before its turn comes.
      return database.read(statement, this.#budget).catch(() => this.#plain(plan, where, "fallback"));
    }
    const scan = this.#scan(plan, where);
    this.#withoutCubes.push(scan);
    const rows = await scan;
    // Only after them all, so that the first step of a brush is as quick as any new filter.
    await Promise.allSettled(this.#withoutCubes);
    void cubes.build(cube);
    return rows;
  }

  #scan(plan: Plan, where: Condition[]): Promise<Cell[][]> {
    if (this.#waiting.size === 0) setImmediate(() => this.#send());
    const key = JSON.stringify(where);
    const group = this.#waiting.get(key) ?? { where, jobs: [] };
    this.#waiting.set(key, group);
    return new Promise((resolve) => group.jobs.push({ plan, resolve }));
  }

  #send(): void {
    for (const { where, jobs } of this.#waiting.values()) {
      const { relation } = this.#snapshot;
      const { scans, alone } = (relation.dialect === "postgres" ? sharePostgresScans : shareScans)(
        relation,
        where,
        jobs,
      );
      for (const scan of scans) {
        const answers = this.#shared(scan);
        for (const [index, { plan, resolve }] of scan.jobs.entries()) {
          resolve(answers.then((each) => each?.[index] ?? this.#plain(plan, where, "fallback")));
        }
      }
      for (const { plan, resolve } of alone) resolve(this.#plain(plan, where));
    }
    this.#waiting.clear();
  }

  /** Gives nothing if the statement fails: one plan may be to blame, so each then has to try alone. */
  async #shared(scan: Scan<Job>): Promise<Cell[][][] | undefined> {
    const plans = scan.jobs.map(({ plan }) => plan);
    try {
      const statement = scan.statement();
      this.#onStatement?.({ ...statement, path: "shared", answers: plans.length });
      return rowsOfEach(plans, await this.#snapshot.database.read(statement, this.#budget));
    } catch {
      this.#budget.signal.throwIfAborted();
      return undefined;
    }
  }

  async #plain(plan: Plan, where: Condition[], path: "plain" | "fallback" = "plain"): Promise<Cell[][]> {
    const statement = plainStatement(this.#snapshot.relation, where, plan);
    this.#onStatement?.({ ...statement, path, answers: 1 });
    return this.#snapshot.database.read(statement, this.#budget);
  }
}
