import { randomUUID } from "node:crypto";
import type { Logger } from "@oriel/app-kit";
import type { Database } from "@oriel/app-kit/internal/database";
import type { DataEngine } from "../data/engine.ts";
import type { Tables } from "./tables.ts";

const TABLE = "oriel_canvas_datasets";

/** Tells a page when to read a dataset's rows again, and every process when to reload it. */
export interface DataVersions {
  of(datasets: string[]): Promise<string[]>;
  /** This process now has other rows. */
  changed(dataset: string): void;
  /** Reloads one dataset or all, here at once and in other processes soon. */
  refresh(dataset?: string): Promise<void>;
}

interface Parts {
  database: Database<Tables>;
  engine: DataEngine;
  logger: Logger;
  onChange(): void;
}

/**
 * Each process loads the data for itself. With versions of their own, a page that asks them in turn would take every
 * answer for a change. So they share one, which each replaces after it has loaded: the last to do so mends any page
 * that it served old rows meanwhile.
 */
async function sharedVersions({ database: { sql, processes }, engine, logger, onChange }: Parts) {
  const names = engine.datasets.map(({ name }) => name);
  const notices = processes.channel<null>("reload");
  const unsaved = new Set<string>();
  const read = (wanted: string[]) => sql.selectFrom(TABLE).selectAll().where("name", "in", wanted).execute();
  const logged = (error: unknown) => logger.warn("Keeping a dataset in step with other processes failed.", { error });

  async function replace(name: string, change: { version: string } | { reload: string }): Promise<void> {
    await sql
      .insertInto(TABLE)
      .values({ name, version: "", reload: "", ...change })
      .onConflict((conflict) => conflict.column("name").doUpdateSet(change))
      .execute();
  }

  function changed(name: string): void {
    unsaved.delete(name);
    replace(name, { version: randomUUID() }).then(onChange, (error) => {
      unsaved.add(name);
      logged(error);
    });
  }

  for (const name of names) await replace(name, { version: randomUUID() });
  const heeded = new Map((await read(names)).map(({ name, reload }) => [name, reload]));

  async function catchUp(): Promise<void> {
    for (const name of [...unsaved]) changed(name);
    const due = (await read(names)).filter(({ name, reload }) => heeded.get(name) !== reload);
    for (const { name, reload } of due) heeded.set(name, reload);
    await Promise.all(due.map(({ name }) => engine.refresh(name)));
  }
  notices.listen(() => void catchUp().catch(logged));
  processes.onGap(() => void catchUp().catch(logged));

  return {
    async of(wanted) {
      const rows = wanted.length > 0 ? await read(wanted) : [];
      return wanted.map((name) => rows.find((row) => row.name === name)?.version ?? "");
    },
    changed,
    async refresh(dataset) {
      await engine.refresh(dataset);
      for (const name of dataset === undefined ? names : [dataset]) {
        const reload = randomUUID();
        heeded.set(name, reload);
        await replace(name, { reload });
      }
      notices.send(null);
    },
  } satisfies DataVersions;
}

export async function openDataVersions(parts: Parts): Promise<DataVersions> {
  const { database, engine, onChange } = parts;
  if (database.processes.isShared) return sharedVersions(parts);
  return { of: async (names) => names.map(engine.versionOf), changed: onChange, refresh: engine.refresh };
}
