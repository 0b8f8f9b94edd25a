import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { get } from "../clients/post.ts";
import { connect } from "../clients/run.ts";
import type { Row, Scope } from "../row.ts";
import { DATABASES, type DatabaseKind, SQLITE } from "../services/databases.ts";
import type { Host } from "../services/hosts.ts";
import { spawn } from "../services/spawn.ts";
import { shared } from "../shared.ts";
import { APP_EVERY, type Population, RARE_WORD, storeThreads } from "../stored-threads.ts";

const FEW = 100;
const MANY = 100_000;
const PAGE = 30;

interface Store extends Population {
  url: string;
  reply: string;
}

function storeOf(kind: DatabaseKind, population: Population) {
  return shared(async (scope): Promise<Store> => {
    const database = await kind.create(scope);
    const url = await spawn(scope, "oriel", { partners: { p0: `${await partners(scope)}/p0` }, database });
    return { ...population, url, reply: await storeThreads({ side: "oriel", url }, database, population) };
  });
}

const partners = shared((scope) => spawn(scope, "partners", { delayMs: 0 }));
const asOwnerOf = (n: number, { url, owners }: Store): Host => ({ side: "oriel", url, user: `user-${n % owners}` });

async function listed(host: Host, query: string): Promise<string[]> {
  return (await get<{ threads: Array<{ id: string }> }>(host, `/threads?${query}`)).threads.map(({ id }) => id);
}

async function open(store: Store): Promise<void> {
  const n = APP_EVERY * randomInt(Math.ceil(store.owners / APP_EVERY), store.threads / APP_EVERY);
  assert.equal((await connect(asOwnerOf(n, store), `t${n}`)).at(-1)?.content, store.reply);
}

async function list(store: Store): Promise<void> {
  const { threads, owners } = store;
  const pageBefore = (n: number) => Array.from({ length: PAGE }, (_, index) => `t${n - (index + 1) * owners}`);
  const n = randomInt(PAGE * owners, threads);
  assert.deepEqual(await listed(asOwnerOf(n, store), ""), pageBefore(threads + (n % owners)));
  assert.deepEqual(await listed(asOwnerOf(n, store), `cursor=${n}:t${n}`), pageBefore(n));
}

async function search(store: Store): Promise<void> {
  const n = randomInt(store.owners);
  assert.deepEqual(await listed(asOwnerOf(n, store), `search=${RARE_WORD}`), [`t${n}`]);
}

const WORKS = [
  { work: open, title: "Opening a thread" },
  { work: list, title: "Listing the first page and a later one" },
  { work: search, title: "Searching for a rare word" },
];

function rowsOf(kind: DatabaseKind): Row[] {
  const few = storeOf(kind, { threads: FEW, owners: 1 });
  return [MANY / FEW, 1].flatMap((owners) => {
    const many = storeOf(kind, { threads: MANY, owners });
    return WORKS.map(({ work, title }): Row => {
      // A search reads all of its user's messages, so here it has a thousand times the work.
      const readsAll = work === search && owners === 1;
      async function timed(scope: Scope, stored: typeof few) {
        const store = await stored(scope);
        return async () => {
          const started = performance.now();
          await work(store);
          return performance.now() - started;
        };
      }
      return {
        id: `load-${work.name}-${owners === 1 ? "one" : "many"}-${kind.id}`,
        title: `${title}, 100,000 threads of ${owners === 1 ? "one user" : "1,000 users"}, ${kind.name}`,
        against: "100 threads",
        unit: "ms",
        goal: readsAll ? undefined : { ratio: 0.5 },
        // Opening does not depend on the owner's other threads, and PostgreSQL takes half a minute to fill once more.
        isOptIn: owners === 1 && (work === open || kind !== SQLITE),
        skip: kind.skip,
        samples: readsAll ? 3 : 100,
        warmUps: readsAll ? 1 : 200,
        setUp: async (scope) => ({ subject: await timed(scope, many), baseline: await timed(scope, few) }),
      };
    });
  });
}

export const manyThreadsRows = DATABASES.flatMap(rowsOf);
