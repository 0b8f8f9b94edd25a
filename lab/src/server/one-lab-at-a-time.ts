import pg from "pg";

/** For what labs that start together on one PostgreSQL must not each do. The lock ends with its connection. */
export async function oneLabAtATime(postgres: string | undefined, work: () => Promise<void>): Promise<void> {
  if (!postgres) return work();
  // An unheard error event would end the process.
  const client = new pg.Client(postgres).on("error", () => {});
  await client.connect();
  try {
    await client.query("select pg_advisory_lock(hashtext('oriel lab'))");
    await work();
  } finally {
    await client.end();
  }
}
