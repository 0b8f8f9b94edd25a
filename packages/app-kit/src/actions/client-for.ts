import { type ActionClient, actionClient } from "../client/action-client.ts";
import { OrielError } from "../errors.ts";
import type { Running } from "../server/running.ts";
import { checkedUser, type User } from "../user.ts";
import { type Actions, type ContextOf, runAction } from "./define-action.ts";

/** Calls the actions in this process, as a user. The caller is the product itself, so every audience is open to it. */
export function clientFor<All extends Actions>(
  actions: All,
  contextOf: ContextOf,
  running: Running,
  user: User,
): ActionClient<All> {
  const byName = new Map(Object.entries(actions));
  return actionClient(async (name, input, { signal = new AbortController().signal } = {}) => {
    const action = byName.get(name);
    if (!action) throw new OrielError("not_found", `There is no action "${name}".`, { status: 404 });
    return running.run(() => runAction(name, action, input, contextOf(checkedUser(user), signal)));
  });
}
