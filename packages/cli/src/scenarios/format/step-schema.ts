import { ACCOUNTS, PARTNER_IDS } from "@oriel/lab";
import { z } from "zod";
import { canvasActions, canvasChecks } from "./canvas-schema.ts";
import { bare, countOf, shorthand, text, textCheck, wording } from "./schema-parts.ts";

export const path = z.string().startsWith("/", "Give a path that starts with /.");
export const account = z.enum(ACCOUNTS.map(({ id }) => id));
export const partner = z.enum(PARTNER_IDS);

export const LOCATORS = ["button", "link", "label", "text", "selector"] as const;
const target = {
  app: text.optional().describe("Looks in this server's newest app in the chat. The default is the page."),
  screen: z.literal(true).optional().describe("Looks in the app that the shell has on screen."),
  window: z.literal(true).optional().describe("Looks in the window that the page opened, such as a sign-in page."),
  button: text.optional().describe("A button's name, or a part of it."),
  link: text.optional().describe("A link's name, or a part of it."),
  label: text.optional().describe("A field's label, or a part of it."),
  text: text.optional().describe("Any visible text."),
  selector: text.optional().describe("A CSS selector."),
};
const hasLocator = (value: object) => countOf(value, [...LOCATORS]) === 1;
const ONE_LOCATOR = `Give exactly one of: ${LOCATORS.join(", ")}.`;

const status = <const Value extends string>(usual: Value, ...others: Value[]) =>
  z
    .enum([usual, ...others])
    .default(usual as never)
    .describe(`The default is ${usual}.`);
const cardKind = z.enum(["approval", "connect", "form", "link"]);
const noticeKind = z.enum(["server-unavailable", "round-limit", "error", "stopped", "interrupted", "trimmed"]);

const expectation = z
  .strictObject({
    reply: textCheck.describe("The agent's newest reply, once the turn has ended."),
    streaming: textCheck.describe("The reply while the turn is running."),
    tool: shorthand(
      (name) => ({ name }),
      z.strictObject({
        name: text.describe("As the model calls it: <server's id>__<tool>."),
        status: status("done", "running", "waiting", "failed", "stopped"),
      }),
    ).describe("The newest call of a tool."),
    app: shorthand(
      (server) => ({ server }),
      z.strictObject({
        server: text.describe("The server's id."),
        status: status("ready", "loading", "failed"),
        ...wording,
      }),
    ).describe("The visible text of a server's newest app."),
    notice: shorthand(
      (kind) => ({ kind }),
      z.strictObject({ kind: noticeKind.describe("What it is about."), ...wording }),
      { enum: noticeKind.options },
    ).describe("A notice in the chat."),
    card: shorthand(
      (kind) => ({ kind }),
      z.strictObject({
        kind: cardKind.describe("What it asks for."),
        status: status(
          "open",
          "once",
          "thread",
          "always",
          "connected",
          "deny",
          "accept",
          "decline",
          "cancel",
          "expired",
        ),
        ...wording,
      }),
      { enum: cardKind.options },
    ).describe("A card that asks the person something, or its answer."),
    page: z
      .strictObject({ selector: text.default("body").describe("A CSS selector. The default is body."), ...wording })
      .refine((check) => countOf(check) > 1, "Give contains or lacks.")
      .describe("The text of the lab's page, outside any app."),
    screen: textCheck.describe("The visible text of the app that the shell has on screen."),
    address: path.describe("The page's path and query."),
    prompt: textCheck.describe("All the text in the last request to the model, with context and tool results."),
    tools: textCheck.describe("The whole names of the tools in the last request to the model."),
    turns: z.int().nonnegative().describe("How many messages have started a turn."),
    ...canvasChecks,
  })
  .partial()
  .refine(({ when: _, ...checks }) => countOf(checks) > 0, "Say what must be true.");

const actions = z.strictObject({
  send: text.describe("Waits for the last turn to end, and sends this message."),
  click: shorthand((button) => ({ button }), z.strictObject(target).refine(hasLocator, ONE_LOCATOR)).describe(
    "Clicks the first match. Bare text is the name of a button in the page.",
  ),
  fill: z
    .strictObject({ ...target, value: shorthand(String, z.string()).describe("What to enter or pick.") })
    .refine(hasLocator, ONE_LOCATOR)
    .describe("Fills a field, moves a slider or picks an option."),
  stop: bare.describe("Presses Stop in the chat."),
  retry: bare.describe("Presses Retry in the chat."),
  continue: bare.describe("Presses Continue in the chat."),
  visit: path.describe("Loads another of the lab's addresses."),
  back: bare.describe("Presses the browser's Back."),
  signIn: account.describe("Loads the same address as this account."),
  width: z.int().min(320).max(3840).describe("Resizes the window to this many pixels."),
  reload: bare.describe("Reloads the page."),
  restart: bare.describe("Restarts the lab's server on the same data. The page stays open."),
  stopPartner: partner.describe("Takes one of the lab's partners down."),
  startPartner: partner.describe("Brings one of the lab's partners back."),
  ...canvasActions,
  expect: expectation.describe("Waits for each of these checks to hold."),
});

const BARE_STEPS = Object.entries(actions.shape).flatMap(([name, one]) => (one instanceof z.ZodLiteral ? [name] : []));

export const step = shorthand(
  (name) => ({ [name]: true }),
  actions
    .partial()
    .refine((value) => countOf(value) === 1, 'A step does one thing. Start the next with "- ".')
    .meta({ minProperties: 1, maxProperties: 1 }),
  { enum: BARE_STEPS },
);

export type Step = z.infer<typeof step>;
export type Expectation = z.infer<typeof expectation>;
export type TextCheck = z.infer<typeof textCheck>;
export type Target = NonNullable<Step["click"]>;
