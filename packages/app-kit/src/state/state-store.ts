import type { Kysely } from "kysely";
import { lock } from "../database/lock.ts";
import { messageOf, OrielError } from "../errors.ts";
import { keeperOf } from "../operate/user-data.ts";
import { parseInput } from "../parse-input.ts";
import type { Tables } from "../server/tables.ts";
import type { User } from "../user.ts";
import type { State, StateKey } from "./state.ts";

const MAX_VALUE_BYTES = 2 ** 20;
const MAX_KEYS = 1000;

type Address = Pick<Tables["oriel_app_state"], "app" | "user_id" | "name">;

function decode<Value>({ name, schema }: StateKey<Value>, json: string | undefined, which: string): Value {
  try {
    const value = json === undefined ? undefined : JSON.parse(json);
    const subject = `${which} value of the state "${name}"`;
    // Zod copies only the top level of a default, so all users would share what is inside it.
    return structuredClone(parseInput(schema, value, { code: "invalid_state", subject }));
  } catch (cause) {
    throw new OrielError("invalid_state", messageOf(cause), { status: 500, cause });
  }
}

function encode(name: string, value: unknown): string | undefined {
  // As JSON a promise is `{}`, which many schemas would take.
  if (value instanceof Promise) {
    throw new OrielError("invalid_state", `The update of the state "${name}" must not be async.`, { status: 500 });
  }
  const json: string | undefined = JSON.stringify(value);
  if (Buffer.byteLength(json ?? "") <= MAX_VALUE_BYTES) return json;
  throw new OrielError("state_too_large", `"${name}" would pass its limit of 1 MiB, so nothing was saved.`, {
    status: 413,
  });
}

export const stateKeeper = (sql: Kysely<Tables>, app: string) =>
  keeperOf(sql, (user_id) => [
    {
      type: "state",
      table: "oriel_app_state",
      where: { app, user_id },
      key: ["name"],
      columns: ["name", "value_json"],
    },
  ]);

/** Every user's values in one app. */
export class StateStore {
  readonly #sql: Kysely<Tables>;
  readonly #app: string;
  readonly #onChange: (user: User) => void;
  /** Writers in this process take turns. Left to collide, n of them would make n² attempts. */
  readonly #turns = new Map<string, Promise<unknown>>();

  constructor(sql: Kysely<Tables>, app: string, onChange: (user: User) => void) {
    this.#sql = sql;
    this.#app = app;
    this.#onChange = onChange;
  }

  of(user: User): State {
    const at = (name: string): Address => ({ app: this.#app, user_id: user.id, name });
    return {
      get: async (key) => decode(key, await this.#read(at(key.name)), "stored"),
      update: (key, change) =>
        this.#inTurn(`${user.id}\0${key.name}`, async () => {
          for (;;) {
            const before = await this.#read(at(key.name));
            const after = encode(key.name, change(decode(key, before, "stored")));
            // Checked as it will be read, so that nothing is stored that could not be opened again.
            const value = decode(key, after, "new");
            if (after === before) return value;
            if (!(await this.#swap(at(key.name), before, after))) continue;
            this.#onChange(user);
            return value;
          }
        }),
    };
  }

  /** Resolves when the writes under way have ended. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#turns.values());
  }

  #inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const turn: Promise<Result> = (this.#turns.get(id) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#turns.get(id) === turn) this.#turns.delete(id);
    });
    this.#turns.set(id, turn);
    return turn;
  }

  async #read(address: Address): Promise<string | undefined> {
    const rows = this.#sql.selectFrom("oriel_app_state").select("value_json");
    return (await rows.where((row) => row.and(address)).executeTakeFirst())?.value_json;
  }

  /** Writes only if the value is still `before`, which another process may have replaced. */
  async #swap(address: Address, before: string | undefined, after: string | undefined): Promise<boolean> {
    if (before === undefined) return after === undefined || this.#insert(address, after);
    const unchanged = { ...address, value_json: before };
    if (after === undefined) {
      const removal = this.#sql.deleteFrom("oriel_app_state").where((row) => row.and(unchanged));
      return (await removal.executeTakeFirstOrThrow()).numDeletedRows > 0;
    }
    const update = this.#sql.updateTable("oriel_app_state").set({ value_json: after });
    return (await update.where((row) => row.and(unchanged)).executeTakeFirstOrThrow()).numUpdatedRows > 0;
  }

  #insert(address: Address, value_json: string): Promise<boolean> {
    return this.#sql.transaction().execute(async (transaction) => {
      await lock(transaction, `state ${address.app} ${address.user_id}`);
      const { count } = await transaction
        .selectFrom("oriel_app_state")
        .select(({ fn }) => fn.countAll().as("count"))
        .where((row) => row.and({ app: address.app, user_id: address.user_id }))
        .executeTakeFirstOrThrow();
      if (Number(count) >= MAX_KEYS) {
        const message = `A user has at most ${MAX_KEYS} values, so "${address.name}" was not saved.`;
        throw new OrielError("state_too_large", message, { status: 413 });
      }
      const { numInsertedOrUpdatedRows } = await transaction
        .insertInto("oriel_app_state")
        .values({ ...address, value_json })
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow();
      return Boolean(numInsertedOrUpdatedRows);
    });
  }
}
