import type { User } from "@oriel/app-kit";
import { callable } from "@oriel/app-kit/internal";
import { z } from "zod";

type UserOf = (id: string) => User | null | undefined | Promise<User | null | undefined>;

export interface BuiltInOptions {
  /** `false` turns an app off. A catalogue entry with its id takes its place. */
  builtIn?: { conversations?: boolean; files?: boolean; schedules?: boolean };
  /** What the files of one workspace may add up to. The default is 1,024. */
  fileQuotaMib?: number;
  /** Gives a user as `identify` would now, or nobody, for work that is done while they are away. */
  userOf?: UserOf;
  schedules?: {
    /** Without `userOf`: how long after its owner's last visit a task still runs. The default is 168. */
    maxAgeHours?: number;
    /** For each member of a workspace. The default is 50. */
    maxTasks?: number;
    /** In each process. The default is 4. */
    maxRunning?: number;
    /** For one run. The default is 10. */
    maxMinutes?: number;
  };
}

const isOn = z.boolean().default(true);
const count = z.int().positive();

export const builtInOptions = {
  builtIn: z.strictObject({ conversations: isOn, files: isOn, schedules: isOn }).prefault({}),
  fileQuotaMib: count.default(1024),
  userOf: callable<UserOf>("a function that returns the user with an id, or null").optional(),
  schedules: z
    .strictObject({
      maxAgeHours: z.number().positive().default(168),
      maxTasks: count.max(50).default(50),
      maxRunning: count.default(4),
      maxMinutes: z.number().positive().default(10),
    })
    .prefault({}),
};
