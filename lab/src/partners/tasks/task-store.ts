import { openFile } from "../../server/open-file.ts";
import type { Task, TaskList } from "./task.ts";

const FIRST_TASKS: Array<[title: string, isUrgent: boolean, isDone: boolean]> = [
  ["Rebook connections for LK531", true, false],
  ["Confirm the wheelchair at gate C2", false, false],
  ["Order de-icing fluid for tomorrow", false, false],
  ["Brief the afternoon ramp crew", false, false],
  ["Check the jet bridge at gate C9", false, true],
];

export function openTaskStore(file: string) {
  const db = openFile(file);
  db.exec(`CREATE TABLE IF NOT EXISTS task (
    workspace TEXT NOT NULL, id INTEGER NOT NULL, title TEXT NOT NULL, urgent INTEGER NOT NULL,
    done INTEGER NOT NULL, file TEXT, PRIMARY KEY (workspace, id));
    CREATE TABLE IF NOT EXISTS event (workspace TEXT NOT NULL, name TEXT NOT NULL)`);

  /** One workspace's tasks. */
  function of(workspace: string) {
    const run = (sql: string, ...values: unknown[]) => db.prepare(sql).run([...values, workspace]).changes;
    const rows = (sql: string) => db.prepare(sql).raw().all([workspace]) as unknown[][];
    const history = () => rows("SELECT name FROM event WHERE workspace = ? ORDER BY rowid").flat() as string[];
    const record = (event: string) => run("INSERT INTO event (name, workspace) VALUES (?, ?)", event);
    const tasks = () =>
      rows("SELECT id, title, urgent, done, file FROM task WHERE workspace = ? ORDER BY id").map(
        ([id, title, urgent, done, file]) => ({ id, title, isUrgent: !!urgent, isDone: !!done, file }) as Task,
      );

    function find(id: number): Task {
      const task = tasks().find((one) => one.id === id);
      if (!task) throw new Error(`There is no task #${id}. list_tasks gives the ids.`);
      return task;
    }

    function add(title: string, isUrgent = false, isDone = false): Task {
      const id = (tasks().at(-1)?.id ?? 0) + 1;
      run(
        "INSERT INTO task (id, title, urgent, done, workspace) VALUES (?, ?, ?, ?, ?)",
        id,
        title,
        +isUrgent,
        +isDone,
      );
      return find(id);
    }

    function set(id: number, column: "done" | "file", value: number | string): Task {
      run(`UPDATE task SET ${column} = ? WHERE id = ? AND workspace = ?`, value, id);
      return find(id);
    }

    return {
      find,
      add,
      list: (): TaskList => ({ tasks: tasks(), history: history() }),
      setDone: (id: number, isDone: boolean) => set(id, "done", +isDone),
      attach: (id: number, filename: string) => set(id, "file", filename),
      clearDone: () => run("DELETE FROM task WHERE done = 1 AND workspace = ?"),
      /** A host may send it more than once, and in either order with `resume`, so only the first one sets up. */
      ready(reason: string) {
        if ((history().at(-1) ?? "removing") === "removing") for (const task of FIRST_TASKS) add(...task);
        record(reason);
      },
      remove() {
        run("DELETE FROM task WHERE workspace = ?");
        record("removing");
      },
    };
  }

  return { of, close: () => void db.close() };
}

export type TaskStore = ReturnType<typeof openTaskStore>;
