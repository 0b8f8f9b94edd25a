import type { Script } from "@oriel/runtime/testing";
import type { Scenario } from "../format/schema.ts";

/**
 * A file cannot know a dashboard's random id, so `$dashboardId` stands for the one that the model read of last, or
 * else for the one that was made for this run.
 */
export function scriptOf({ model, canvas }: Scenario, ownDashboard: () => string | undefined): Script {
  let played = 0;
  return ({ system, messages }) => {
    const answer = model[played++];
    if (!answer) throw new Error(`The script has ${model.length} answers, and the model was asked for one more.`);
    const read = [system, ...messages.map(({ text }) => text)].join("\n");
    const dashboardId = [...read.matchAll(/\(dashboardId ([\w-]+),/g)].at(-1)?.[1] ?? ownDashboard();
    if (!dashboardId) return answer;
    // With no id these take the user's latest dashboard, which in a product may be the other run's.
    const calls = answer.calls?.map((call) =>
      canvas && ["show_canvas", "canvas_selection"].includes(call.tool)
        ? { ...call, args: { dashboardId, ...call.args } }
        : call,
    );
    return JSON.parse(JSON.stringify({ ...answer, calls }).replaceAll("$dashboardId", dashboardId));
  };
}
