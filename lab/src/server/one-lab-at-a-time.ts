import { lock, openDatabase } from "@oriel/app-kit/database";

/** For what labs that start together on one PostgreSQL must not each do. */
export async function oneLabAtATime(postgres: string | undefined, work: () => Promise<void>): Promise<void> {
  if (!postgres) return work();
  const { sql, close } = await openDatabase(postgres, { name: "lab", migrations: {} });
  await sql
    .transaction()
    .execute((transaction) => lock(transaction, "lab").then(work))
    .finally(close);
}
