import { openFile } from "../../server/open-file.ts";
import type { Column } from "./columns.ts";

export interface Card {
  id: number;
  title: string;
  flight: string | null;
  column: Column;
}

// Ids are never reused, so that a stale call cannot reach a newer card.
const SET_UP = `BEGIN;
  CREATE TABLE card (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, flight TEXT, lane TEXT NOT NULL);
  INSERT INTO card (title, flight, lane) VALUES
    ('Load catering', 'LK122', 'todo'), ('Clean the cabin', 'LK440', 'todo'),
    ('Refuel', 'LK122', 'doing'), ('Load the bags', 'LK318', 'doing'), ('Walk-around check', 'LK204', 'done');
  COMMIT`;

export function openCardStore(file: string) {
  const db = openFile(file);
  if (!db.prepare("SELECT 1 FROM sqlite_master WHERE name = 'card'").get()) db.exec(SET_UP);
  const run = (sql: string, ...values: unknown[]) => db.prepare(sql).run(values);
  return {
    list: () => db.prepare('SELECT id, title, flight, lane AS "column" FROM card ORDER BY id').all() as Card[],
    add: ({ title, flight, column }: Omit<Card, "id">) =>
      Number(run("INSERT INTO card (title, flight, lane) VALUES (?, ?, ?)", title, flight, column).lastInsertRowid),
    move: (id: number, column: Column) => void run("UPDATE card SET lane = ? WHERE id = ?", column, id),
    remove: (id: number) => void run("DELETE FROM card WHERE id = ?", id),
    close: () => void db.close(),
  };
}

export type CardStore = ReturnType<typeof openCardStore>;
