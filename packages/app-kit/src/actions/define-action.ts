import type { z } from "zod";
import { OrielError } from "../errors.ts";
import { traced } from "../operate/spans.ts";
import { parseInputAsync } from "../parse-input.ts";
import type { State } from "../state/state.ts";
import type { User } from "../user.ts";

/** `app` is the product's own page, and its view inside a host. `human` is those two with proof that no model calls. */
export type Audience = "model" | "app" | "human";

type Effect = "read" | "write" | "destructive";

export interface Caller {
  user: User;
  /** Aborts when the caller has gone. */
  signal: AbortSignal;
}

export interface ActionContext extends Caller {
  state: State;
}

export type ContextOf = (user: User, signal: AbortSignal) => ActionContext;

export interface Action<
  Input extends z.ZodObject = z.ZodObject,
  Output extends object = object,
  Who extends Audience = Audience,
  Does extends Effect = Effect,
> {
  title: string;
  description: string;
  input: Input;
  /** Who is offered it. There is no default, so nothing reaches a model by accident. */
  audience: readonly Who[];
  /** Hosts decide from this whether to ask the person first. A `write` can be undone. */
  effect: Does;
  /** The view that a call opens, by its name in the app's `views`. */
  view?: string;
  /** A shell calls it once the app is installed, or before it is removed, and offers it to nobody else. */
  lifecycle?: "ready" | "removing";
  /** A model reads the result's `text`. The other fields are for the app. */
  run(input: z.output<Input>, context: ActionContext): Output | Promise<Output>;
  /** Gives what goes out over MCP in place of an output that is too large for it, such as its first page. */
  shrink?(output: NoInfer<Output>, context: ActionContext): object | Promise<object>;
}

export type Actions = Record<string, Action>;

/** One operation, from which its REST route, its MCP tool and its typed client all come. */
export function defineAction<
  Input extends z.ZodObject,
  Output extends object,
  Who extends Audience,
  Does extends Effect,
>(action: Action<Input, Output, Who, Does>): Action<Input, Output, Who, Does> {
  return action;
}

export const isForApp = ({ audience }: Pick<Action, "audience">) => audience.some((who) => who !== "model");
export const isHumanOnly = ({ audience }: Action) => audience.includes("human");

/** Models write `null` for a field that they mean to leave out. Only nulls that the schema refuses are dropped. */
function withoutRefusedNulls(input: unknown, issues: readonly z.core.$ZodIssue[]): unknown {
  const copy = structuredClone(input);
  for (const { path } of issues) {
    const key = path.at(-1);
    const holder = path.slice(0, -1).reduce((value, step) => Reflect.get(Object(value), step), copy);
    if (typeof key === "string" && Reflect.get(Object(holder), key) === null)
      Reflect.deleteProperty(Object(holder), key);
  }
  return copy;
}

export function runAction(name: string, action: Action, input: unknown, context: ActionContext): Promise<object> {
  const facts = { attributes: { "oriel.action.name": name }, signal: context.signal };
  return traced(`action ${name}`, facts, () => checkAndRun(action, input, context));
}

async function checkAndRun(action: Action, input: unknown, context: ActionContext): Promise<object> {
  const { data, error } = await action.input.safeParseAsync(input ?? {});
  const repaired = error && withoutRefusedNulls(input ?? {}, error.issues);
  const parsed = data ?? (await parseInputAsync(action.input, repaired, { code: "invalid_input", subject: "input" }));
  const output: unknown = (await action.run(parsed, context)) ?? {};
  if (typeof output === "object" && !Array.isArray(output)) return output as object;
  // MCP carries only objects, and an action must answer alike on every route.
  const message = `"${action.title}" ran, but must return an object, such as { items }.`;
  throw new OrielError("invalid_output", message, { status: 500 });
}
