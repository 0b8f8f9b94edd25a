import { OrielError } from "@oriel/app-kit";
import { defineAction } from "@oriel/app-kit/actions";
import { messageOf } from "@oriel/app-kit/internal";
import { z } from "zod";
import type { Apps } from "./apps.ts";

const MAX_BATCH = 50;
/** A full batch's account must fit in an error's message. */
const MAX_STEP_CHARACTERS = 300;

const app = z.string().max(100).describe("The app's id or name, from list_apps.");
const step = z.object({
  path: z.string().describe('The path of a node, such as "/todo/card-1".'),
  action: z.string(),
  params: z.record(z.string(), z.unknown()).optional(),
});

function lineOf({ id, name, description, refusal, isOpen }: ReturnType<Apps["list"]>[number]): string {
  const about = JSON.stringify(description ? `${name}: ${description}` : name);
  return [`- ${id}`, about, isOpen && "(open)", refusal].filter(Boolean).join(" ").replaceAll("<", "\\u003c");
}

export function bridgeActions(apps: Apps) {
  async function ready(wanted: string) {
    const opened = await apps.open(wanted);
    await opened.session.ready();
    return opened;
  }

  const single = (allowDangerous: boolean) => ({
    input: step.extend({ app }),
    async run({ app, ...call }: z.infer<typeof step> & { app: string }) {
      return (await ready(app)).session.invoke(call, { allowDangerous });
    },
  });

  return {
    list_apps: defineAction({
      title: "List the apps",
      description: "Lists the apps on this computer that publish their live state. Open one with open_app.",
      input: z.object({}),
      audience: ["model", "app"],
      effect: "read",
      async run() {
        await apps.refresh();
        const all = apps.list();
        return { apps: all, text: all.map(lineOf).join("\n") || "No apps are running." };
      },
    }),
    open_app: defineAction({
      title: "Open an app",
      description: "Shows an app to the user, returns its current state, and adds its actions to your tools.",
      input: z.object({ app }),
      audience: ["model", "app"],
      effect: "read",
      view: "app",
      async run({ app }) {
        const { id, name, session } = await ready(app);
        return { app: { id, name }, text: session.project() };
      },
    }),
    read_app: defineAction({
      title: "Read an app's state",
      description: "Returns an app's current state and shows nothing. Give a path to see a part that was left out.",
      input: z.object({
        app,
        path: step.shape.path.default("/"),
        offset: z.int().min(0).optional().describe("Lists the node's children in order, from this one."),
      }),
      audience: ["model"],
      effect: "read",
      run: async ({ app, path, offset }) => ({ text: (await ready(app)).session.read(path, offset) }),
    }),
    app_action: defineAction({
      title: "Run an action",
      description: "Runs one action on a node of an app. An action marked dangerous needs app_dangerous_action.",
      audience: ["model"],
      effect: "write",
      ...single(false),
    }),
    app_dangerous_action: defineAction({
      title: "Run a dangerous action",
      description: "Runs one action that its app marks as dangerous. It may not be possible to undo it.",
      audience: ["model"],
      effect: "destructive",
      ...single(true),
    }),
    app_action_batch: defineAction({
      title: "Run several actions",
      description: "Runs actions of one app in order, and stops at the first that fails. None may be dangerous.",
      input: z.object({ app, actions: z.array(step).min(1).max(MAX_BATCH) }),
      audience: ["model"],
      effect: "write",
      async run({ app, actions }, { signal }) {
        const { session } = await ready(app);
        const lines: string[] = [];
        for (const [index, call] of actions.entries()) {
          signal.throwIfAborted();
          const what = `${index + 1}. ${call.action} on ${call.path}`;
          try {
            const line = `${what} ran: ${(await session.invoke(call, { allowDangerous: false })).text}`;
            lines.push(line.length > MAX_STEP_CHARACTERS ? `${line.slice(0, MAX_STEP_CHARACTERS)}…` : line);
          } catch (cause) {
            const account = `${index} of ${actions.length} ran, and nothing was undone. Those after the failure were not tried.`;
            const message = [account, ...lines, `${what} failed: ${messageOf(cause)}`].join("\n");
            throw new OrielError("batch_stopped", message, { cause });
          }
        }
        return { text: lines.join("\n") };
      },
    }),
  };
}
