import { openFile } from "../server/open-file.ts";
import type { CanvasMode } from "./canvas-mode.ts";

export interface ModeStore {
  /** A thread is native until its user chooses otherwise. */
  read(userId: string, threadId: string): CanvasMode;
  write(userId: string, threadId: string, mode: CanvasMode): void;
  close(): void;
}

export function openModeStore(file: string): ModeStore {
  const db = openFile(file);
  db.exec(`CREATE TABLE IF NOT EXISTS canvas_mode (
    user_id TEXT NOT NULL, thread_id TEXT NOT NULL, mode TEXT NOT NULL, PRIMARY KEY (user_id, thread_id))`);
  const select = db.prepare("SELECT mode FROM canvas_mode WHERE user_id = ? AND thread_id = ?");
  const upsert = db.prepare("INSERT OR REPLACE INTO canvas_mode VALUES (?, ?, ?)");

  return {
    read: (userId, threadId) => (select.get(userId, threadId) as { mode: CanvasMode } | undefined)?.mode ?? "native",
    write: (userId, threadId, mode) => void upsert.run(userId, threadId, mode),
    close: () => void db.close(),
  };
}
