import type { User } from "@oriel/app-kit";
import { defineAction } from "@oriel/app-kit/actions";
import { z } from "zod";
import { line } from "../../http/params.ts";
import type { Scheduler } from "./scheduler.ts";
import { type TaskStore, timingOf } from "./task-store.ts";
import { upcoming } from "./timing.ts";

const id = z.string().max(100);

const timing = z.object({
  cron: line(100).optional().describe('Five fields, such as "0 9 * * 1-5", for a task that repeats.'),
  at: z.iso
    .datetime({ local: true, precision: -1, error: 'must be a local time such as "2030-05-01T09:00"' })
    .length(16, "must have no offset: `timeZone` gives it")
    .optional()
    .describe('A local time, such as "2030-05-01T09:00", for a task that runs once.'),
  timeZone: line(64).describe('Such as "Europe/Paris". Ask the user if you do not know theirs.'),
});

const task = z.object({
  name: line(120),
  prompt: z
    .string()
    .trim()
    .min(1, "must not be blank")
    .max(8000)
    .refine((text) => !text.includes("\0"), "must hold no NUL")
    .describe("The whole request. Each run starts a new conversation, which knows nothing of this one."),
  ...timing.shape,
});

interface TaskServices {
  tasks: TaskStore;
  scheduler: Scheduler;
  changed(user: User): void;
}

export function taskActions({ tasks, scheduler, changed }: TaskServices) {
  async function announced<Output>(user: User, change: Promise<Output>) {
    const output = await change;
    await scheduler.heed();
    changed(user);
    return { ...output };
  }

  const create_task = defineAction({
    title: "Schedule a task",
    description: "Has a prompt run later as the user, repeatedly (`cron`) or once (`at`).",
    input: task,
    audience: ["model"],
    effect: "write",
    run: (fields, { user }) => announced(user, tasks.create(user, fields)),
  });
  const change_task = defineAction({
    title: "Change a scheduled task",
    description: "Edits, pauses or resumes a scheduled task. Fields that are left out stay as they are.",
    input: z.object({ id, ...task.partial().shape, isPaused: z.boolean().optional() }),
    audience: ["model"],
    effect: "write",
    run: ({ id, ...fields }, { user }) => announced(user, tasks.change(user, id, fields)),
  });
  const delete_task = defineAction({
    title: "Delete a scheduled task",
    description: "Deletes a scheduled task and its history. Its conversations stay.",
    input: z.object({ id }),
    audience: ["model"],
    effect: "destructive",
    run: ({ id }, { user }) =>
      announced(
        user,
        tasks.remove(user, id).then(() => ({ isDeleted: true })),
      ),
  });
  // The same operations for the view's buttons. A model must ask before each, and a person need not ask themselves.
  const byPerson = { audience: ["human"] } as const;

  return {
    list_tasks: defineAction({
      title: "List scheduled tasks",
      description: "Lists the user's scheduled tasks in this workspace, and gives the current time.",
      input: z.object({}),
      audience: ["model", "app"],
      effect: "read",
      async run(_, { user }) {
        const all = await tasks.list(user);
        return { tasks: all, now: `${new Date().toISOString().slice(0, 16)}Z` };
      },
    }),
    get_task: defineAction({
      title: "Look up a scheduled task",
      description: "Gives a scheduled task's prompt and its latest runs.",
      input: z.object({ id }),
      audience: ["model", "app"],
      effect: "read",
      run: ({ id }, { user }) => tasks.get(user, id),
    }),
    create_task,
    change_task,
    delete_task,
    create_own_task: { ...create_task, ...byPerson },
    change_own_task: { ...change_task, ...byPerson },
    delete_own_task: { ...delete_task, ...byPerson },
    run_task: defineAction({
      title: "Run a scheduled task now",
      description: "Runs a scheduled task once more, now.",
      input: z.object({ id }),
      audience: ["human"],
      effect: "write",
      run: ({ id }, { user }) =>
        announced(
          user,
          tasks.runNow(user, id).then(() => ({})),
        ),
    }),
    preview_runs: defineAction({
      title: "Preview a schedule",
      description: "Gives the next times of a schedule.",
      input: timing,
      audience: ["app"],
      effect: "read",
      run: (when) => ({ times: upcoming(timingOf(when), 3).map((time) => new Date(time).toISOString()) }),
    }),
  };
}

export type TaskActions = ReturnType<typeof taskActions>;
