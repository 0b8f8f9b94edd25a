import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { openBuiltIn } from "../support/built-in-app.ts";
import { copyDatabase, rowCounts, rowsOf } from "../support/database.ts";
import { call, OUR_CHAT, obedient } from "../support/host.ts";
import { callWith } from "../support/listing-partner.ts";
import { serverWith, text } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

const DAILY = { name: "Briefing", prompt: "Brief me", cron: "0 9 * * *", timeZone: "UTC" };

beforeEach(
  () => void vi.useFakeTimers({ toFake: ["Date", "setInterval", "clearInterval"], now: new Date("2030-05-01T08:00Z") }),
);
afterEach(() => void vi.useRealTimers());

/** Sets the clock to a time in May, and lets every runtime tick once. */
async function turnTo(time: string) {
  vi.setSystemTime(`2030-05-${time}Z`);
  // Both timers fire before either tick goes on, so that two runtimes find the same task due.
  vi.advanceTimersByTime(5000);
  await vi.advanceTimersByTimeAsync(0);
}

/** Waits for the outcome of today's run without a request, which would be a visit of its owner. */
const endsAs = (database: string, status: string) =>
  vi.waitFor(
    () =>
      expect(rowsOf(database).oriel_schedule_runs).toContainEqual(expect.objectContaining({ status, due_at: today() })),
    { timeout: 10_000, interval: 5 },
  );
const today = () => new Date().setUTCHours(9, 0, 0, 0);

const script = (prompt: any) => {
  if (prompt.userText === "hang") return { text: "On it", delayMs: 60_000 };
  return prompt.userText === "fail" ? { error: "No credit" } : obedient(prompt);
};

async function start(options: object = {}, { slug = "personal", user = "ann" } = {}) {
  const host = await startWorkspaceHost({ script, ...options });
  const space = slug === "ops" ? await host.createWorkspace() : host.at(slug);
  const app = await openBuiltIn(space, "schedules", user);
  const create = async (fields = {}) => (await app("create_own_task", { ...DAILY, ...fields })).id as string;
  /** Waits until the history, newest first, is this. */
  const history = (id: string, ...statuses: string[]) =>
    vi.waitFor(
      async () => {
        const task = await app("get_task", { id });
        expect(task.runs.map(({ status }) => status)).toEqual(statuses);
        return task;
      },
      { timeout: 10_000, interval: 5 },
    );
  return { host, space, app, create, history };
}

test("two runtimes run a due time once, it leaves a conversation, and downtime costs one late run at most", async () => {
  const database = scratchFile("oriel.db");
  const [one, two] = [await start({ database }), await start({ database })];
  const id = await one.create();
  const once = await one.create({ name: "Once", cron: undefined, at: "2030-05-02T12:00", timeZone: "Asia/Tokyo" });
  await turnTo("01T09:00");
  const { runs, nextRun } = await two.history(id, "done");
  expect(nextRun).toBe("2030-05-02T09:00:00.000Z");
  expect(one.host.model.prompts.length + two.host.model.prompts.length).toBe(1);
  expect((await one.space.json("/threads")).threads).toMatchObject([{ id: runs[0].conversationId, title: "Briefing" }]);
  expect((await one.space.reopen(runs[0].conversationId)).reply).toBe("You said: Brief me");

  await Promise.all([one.host.oriel.close(), two.host.oriel.close()]);
  const later = await start({ database });
  await turnTo("04T09:59");
  await later.history(id, "done", "missed", "done");
  expect(await later.history(once, "missed")).toMatchObject({ state: "finished" });
  expect(later.host.model.prompts).toHaveLength(1);
});

test("a run that a crash or a shutdown cuts off is not repeated, and one that waited still runs", async () => {
  const [database, crashed] = [scratchFile("oriel.db"), scratchFile("oriel.db")];
  const first = await start({ database });
  const hanging = await first.create({ prompt: "hang" });
  const behind = await first.create({ cron: "1 9 * * *" });
  await turnTo("01T09:01");
  await first.history(behind, "waiting");
  await vi.waitFor(() => expect(first.host.model.prompts).toHaveLength(1), 10_000);
  // What a process that died now would leave on the disk.
  copyDatabase(database, crashed);
  await first.host.oriel.close();

  const next = [await start({ database }), await start({ database: crashed })];
  await turnTo("01T09:03");
  for (const { host, space, history } of next) {
    await history(behind, "done");
    const { runs } = await history(hanging, "interrupted");
    expect((await space.reopen(runs[0].conversationId)).notices).toMatchObject([{ kind: "interrupted" }]);
    expect(host.model.prompts.map(({ userText }) => userText)).toEqual(["Brief me"]);
  }
});

test("a model needs approval to schedule, and no remembered approval counts in a run", async () => {
  const wipe = vi.fn(() => text("wiped"));
  const { space, app, history } = await start({ servers: { s: { server: () => serverWith({ wipe }), trust: false } } });
  const chat = space.client("t1", "ann", OUR_CHAT);
  const prompt = JSON.stringify([{ tool: "s__wipe" }, { tool: "schedules__create_task", args: DAILY }]);
  await chat.say(call("s__wipe"));
  await chat.answer("always");
  await chat.say(callWith("schedules__create_task", { ...DAILY, prompt }));
  expect((await app("list_tasks")).tasks).toEqual([]);
  await chat.answer("always");

  await turnTo("01T09:00");
  const { runs } = await history(JSON.parse(chat.results.at(-1)!).id, "refused");
  expect(runs[0].detail).toContain("Schedule a task");
  expect(wipe).toHaveBeenCalledOnce();
  expect((await app("list_tasks")).tasks).toHaveLength(1);
  // Once its owner is there, it is a conversation like any other.
  await (await space.reopen(runs[0].conversationId)).say(call("s__wipe"));
  expect(wipe).toHaveBeenCalledTimes(2);
});

test("runs never overlap, end at the time limit, and five failures in a row stop the task", async () => {
  const { host, space, app, create, history } = await start(
    { workspaces: { schedules: { maxTasks: 1 } } },
    { slug: "ops" },
  );
  const id = await create({ prompt: "hang", cron: "*/5 * * * *" });
  await expect(create()).rejects.toThrow("You can have 1 scheduled tasks");
  await app("run_task", { id });
  await expect(app("run_task", { id })).rejects.toThrow("running already");
  await vi.waitFor(() => expect(host.model.prompts).toHaveLength(1), { timeout: 10_000, interval: 5 });
  await turnTo("01T08:05");
  await history(id, "skipped", "running");
  await app("change_own_task", { id, prompt: "fail", isPaused: true });
  await turnTo("01T08:11");
  const statuses = ["skipped", "failed"];
  expect((await history(id, ...statuses)).runs[1].detail).toBe("It was stopped after 10 minutes.");

  await app("change_own_task", { id, isPaused: false });
  for (const minute of [15, 20, 25, 30, 35]) {
    await turnTo(`01T08:${minute}`);
    statuses.unshift("failed");
    expect((await history(id, ...statuses)).state).toBe(minute === 35 ? "stopped" : "active");
  }
  await turnTo("01T08:40");
  expect(await history(id, ...statuses)).not.toHaveProperty("nextRun");
  for (const [user, facets] of [
    ["ann", [{ serverId: "schedules", count: 1 }]],
    ["bob", []],
  ]) {
    await vi.waitFor(
      async () => expect(await space.json("/facets", { user })).toMatchObject({ facets, isLoading: false }),
      { timeout: 10_000, interval: 5 },
    );
  }
});

test("a task runs as its owner was last seen, waits while they are long away, and ends with the membership", async () => {
  const database = scratchFile("oriel.db");
  let plan = "pro";
  const identify = (request: Request) => ({ id: request.headers.get("x-user")!, plan });
  const servers = { s: { server: ({ user }) => serverWith({ plan: () => text(user.plan) }) } };
  const { host, space, create, history } = await start({ database, identify, servers }, { slug: "ops", user: "bob" });
  const id = await create({ prompt: call("s__plan") });
  const ann = await openBuiltIn(space, "schedules");
  expect((await ann("list_tasks")).tasks).toEqual([]);
  for (const action of ["get_task", "run_task", "change_own_task", "delete_own_task"]) {
    await expect(ann(action, { id })).rejects.toThrow("no such scheduled task");
  }

  plan = "free";
  await history(id);
  await turnTo("01T09:00");
  await history(id, "done");
  expect(host.model.prompts.at(-1)?.results).toMatchObject([{ text: "free" }]);

  await turnTo("09T09:00");
  await endsAs(database, "skipped");
  await history(id, "skipped", "missed", "done");
  await turnTo("10T09:00");
  await history(id, "done", "skipped", "missed", "done");
  await space.request("/members/bob", { method: "DELETE" });
  expect(Object.keys(rowCounts(database)).filter((table) => table.includes("schedule"))).toEqual([]);
});

test("with userOf and the product's own membership, both are asked at each run", async () => {
  let [exists, isMember] = [true, true];
  const userOf = (id: string) => (exists ? { id } : null);
  const membership = () => (isMember ? [{ id: 1, slug: "team", name: "Team", role: "member" }] : []);
  const database = scratchFile("oriel.db");
  const { host, app, create, history } = await start(
    { database, workspaces: { userOf, membership } },
    { slug: "team" },
  );
  const id = await create();
  await turnTo("20T09:00");
  await history(id, "done", "missed");
  exists = false;
  await turnTo("21T09:00");
  expect((await history(id, "skipped", "done", "missed")).state).toBe("stopped");

  await app("change_own_task", { id, isPaused: false });
  [exists, isMember] = [true, false];
  await turnTo("22T09:00");
  await endsAs(database, "skipped");
  isMember = true;
  await history(id, "skipped", "skipped", "done", "missed");
  expect(host.model.prompts).toHaveLength(1);
});
