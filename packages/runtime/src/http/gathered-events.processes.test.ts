import { openDatabase } from "@oriel/app-kit/internal/database";
import { expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES } from "../../../../tests/postgres.ts";
import { gatheredEvents } from "./gathered-events.ts";

test.skipIf(!POSTGRES)("a page gets one event for a change that two processes notice", async () => {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  async function start(name: string) {
    const { processes, close } = await openDatabase(schema.address(name), { name: "test", migrations: {} });
    onTestFinished(close);
    const sendHere = vi.fn();
    const send = gatheredEvents("events", processes, { sendHere } as any);
    const heard = new Promise((resolve) => processes.channel("events").listen(resolve));
    return { send, sendHere, heard };
  }
  const both = [await start("one"), await start("two")];
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const event = { type: "list-changed", serverId: "s", list: "tools" } as const;
  both[0].send(event, ["ann"]);
  both[1].send(event, ["ann", "bob"]);
  await Promise.all(both.map(({ heard }) => heard));
  vi.advanceTimersByTime(250);
  for (const { sendHere } of both) expect(sendHere.mock.calls).toEqual([[event, new Set(["ann", "bob"])]]);
});
