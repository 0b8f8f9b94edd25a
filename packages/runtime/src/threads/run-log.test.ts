import { EventType } from "@ag-ui/client";
import { openDatabase } from "@oriel/app-kit/internal/database";
import { expect, onTestFinished, test, vi } from "vitest";
import { migrations, type Tables } from "../storage/tables.ts";
import { Claims } from "./claims.ts";
import { RunLog } from "./run-log.ts";
import { ThreadStore } from "./thread-store.ts";

test("on a slow database, checkpoints neither pile up nor hold back a turn's last save", async () => {
  const { sql, processes, close } = await openDatabase<Tables>(":memory:", { name: "oriel_runtime", migrations });
  onTestFinished(close);
  const store = new ThreadStore(sql, new Claims({ processes, logger: console }));
  const threads = Array.from({ length: 20 }, (_, index) => ({ threadId: `t${index}`, ownerId: "ann" }));
  const logs = await Promise.all(threads.map(async (key) => new RunLog(store, key, await store.loadFree(key))));
  await Promise.all(logs.map((log) => log.take()));

  let catchUp = () => {};
  const caughtUp = new Promise<void>((resolve) => (catchUp = resolve));
  const save = store.save.bind(store);
  let checkpoints = 0;
  vi.spyOn(store, "save").mockImplementation(async (writer, changes) => {
    if (writer.phase === "middle") checkpoints++;
    if (writer.phase === "middle") await caughtUp;
    return save(writer, changes);
  });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  for (const log of logs) log.stream({ type: EventType.TEXT_MESSAGE_START, messageId: "m", role: "assistant" });
  for (const delta of "abc") {
    for (const log of logs) log.stream({ type: EventType.TEXT_MESSAGE_CONTENT, messageId: "m", delta });
    await vi.advanceTimersByTimeAsync(1000);
  }
  expect(checkpoints).toBe(4);

  await logs.at(-1)?.save("last");
  catchUp();
  await Promise.all(logs.slice(0, -1).map((log) => log.save("last")));
  expect(checkpoints).toBe(4);
  for (const key of threads) expect((await store.load(key, "whole")).messages).toMatchObject([{ content: "abc" }]);
});
