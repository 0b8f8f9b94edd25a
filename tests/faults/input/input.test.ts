import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { routesOf } from "../access/routes.ts";
import { inOrder, type Route, requestOf } from "../access/row.ts";
import {
  joinCanvas,
  openCanvasSocket,
  openSocket,
  PROVIDER_MESSAGES,
  providerAddress,
  ticketOf,
} from "../access/sockets.ts";
import { callTool, type Tool, toolsOf } from "../access/tools.ts";
import { type Answer, eventsIn, isRefused, runOf, send } from "../access/wire.ts";
import { CANVAS, CHAT, furnish, NOTES, OPS, surroundings, type World } from "../access/world.ts";
import { DATABASES, newDatabase } from "../support/databases.ts";
import { startProduct } from "../support/product.ts";
import { IS_SHORT, SEED } from "../support/settings.ts";
import { badRequests, excessiveRequests } from "./bad-requests.ts";
import { brokenBytes, type Mutant, mutantsOf, SLIP } from "./mutations.ts";

const HEAP_MIB = 256;
const TRIES_FOR_EACH_ROW = Number(process.env.ORIEL_FAULTS_TRIES ?? (IS_SHORT ? 3 : 40));

const userOf = ({ access }: Route | Tool) => ({ public: "", admin: "ann" })[access as string] ?? "bob";

/** What is wrong with an answer to bad input, if anything. */
function faultIn(answer: Answer): string | undefined {
  const { status, text } = answer;
  if (status === 0) return "no answer";
  // It names its cause: the partner has refused a code.
  if (status === 502 && text.includes("history.replaceState") && !SLIP.test(text)) return undefined;
  // The viewer's script has such words in it.
  const isScript = status === 200 && text.length > 200_000;
  if (status >= 500 || (!isScript && SLIP.test(text))) return "an internal failure";
  // A Host header that is no host is refused before it reaches us.
  if (status > 400 && !text) return "a refusal with no cause";
  return undefined;
}

/** All that was stored can be read, and a turn still works. */
async function expectReadable(world: World, routes: Route[]): Promise<void> {
  const { json, must } = world;
  for (const row of routes.filter(({ route, status, order }) => route.startsWith("GET") && !status && !order)) {
    // The example's message may have been rewound, its file pushed out by newer ones, and its sign-in finished.
    if (!row.query?.before && !/attachments|sign-in\/start/.test(row.route)) await must(userOf(row), requestOf(row));
  }
  for (const base of [CHAT, OPS]) {
    for (const { id } of (await json("bob", `${base}/threads`)).threads) {
      await json("bob", `${base}/agent/default/connect`, runOf(id));
      const body = JSON.stringify(runOf(id, "Still there?"));
      const { text } = await must("bob", { method: "POST", path: `${base}/agent/default/run`, body });
      expect(
        eventsIn(text)
          .map(({ delta }) => delta)
          .join(""),
      ).toContain("Done.");
    }
  }
  for (const { id } of (await json("bob", `${CANVAS}/actions/canvas_list`, {})).dashboards) {
    await json("bob", `${CANVAS}/actions/show_canvas`, { dashboardId: id });
  }
  await json("bob", `${NOTES}/actions/list_notes`, {});
}

/** A socket may be closed on bad input. The next one must work. */
async function trySockets(world: World, sample: <Value>(mutants: fc.Arbitrary<Value>) => Value[]): Promise<void> {
  const framesOf = (prefix: string, example: unknown) => [
    ...sample(mutantsOf(example)).map(({ value }) => prefix + JSON.stringify(value)),
    ...sample(brokenBytes(prefix + JSON.stringify(example))).map(({ value }) => value),
    prefix + "[".repeat(400_000) + "]".repeat(400_000),
    prefix + JSON.stringify("x".repeat(2 ** 21)),
  ];
  /** A ping is answered in order, so the frame before it has been read. */
  async function deliver({ socket }: Awaited<ReturnType<typeof openSocket>>, frame: string | Buffer) {
    expect(socket.readyState, "A new socket opens.").toBe(socket.OPEN);
    socket.send(frame, { binary: false });
    await new Promise((resolve) => socket.once("pong", resolve).once("close", resolve).ping());
    socket.terminate();
  }
  const crafted = [
    '40{"ticket":{"toString":1}}',
    "40/none,{}",
    '451-["a",{"_placeholder":true,"num":9}]',
    "2probe",
    "5",
  ];
  for (const frame of [...framesOf("40", { ticket: "a" }), ...crafted])
    await deliver(await openCanvasSocket(world), frame);
  for (const frame of [...framesOf("42", ["changed", {}]), ...crafted, '42["error"]', '42["disconnect"]']) {
    await deliver(await joinCanvas(world, { ticket: await ticketOf(world) }), frame);
  }
  expect((await joinCanvas(world, { ticket: await ticketOf(world) })).isAdmitted).toBe(true);

  for (const message of PROVIDER_MESSAGES) {
    const address = await providerAddress(world);
    for (const frame of framesOf("", message)) await deliver(await openSocket(address), frame);
  }
  const provider = await openSocket(await providerAddress(world));
  provider.socket.send(JSON.stringify(PROVIDER_MESSAGES[2]));
  expect(await provider.next(/"id":"i"/)).toContain("isRung");
}

test.each(DATABASES)(
  "on %s, bad input is refused with its cause or accepted, and spoils nothing",
  { timeout: 900_000 },
  async (kind) => {
    const main = join(import.meta.dirname, "fenced-main.js");
    const product = await startProduct({ ...(await surroundings(await newDatabase(kind))), main, heapMiB: HEAP_MIB });
    const [url, secret] = product.url.split("#");
    const world = await furnish({ url, secret });
    const routes = routesOf(world);
    const rows = inOrder<Route | Tool>([...routes, ...(await toolsOf(world))]);

    // Each database and each row gets other input.
    let seed = SEED + DATABASES.indexOf(kind) * 1e6;
    const sample = <Value>(values: fc.Arbitrary<Value>) =>
      fc.sample(values, { seed: seed++, numRuns: TRIES_FOR_EACH_ROW, unbiased: true });
    const faults: string[] = [];
    const counts = { refused: 0, accepted: 0 };
    let read = product.output().length;

    async function judge(label: string, { change }: Mutant<unknown>, asking: Promise<Answer>, mustRefuse = false) {
      const answer = await asking;
      const logged = product.output().slice(read);
      read += logged.length;
      if (answer.status === 0)
        await world
          .json("", `${CHAT}/health`)
          .catch(() =>
            expect.fail(
              `${label}, ${change}: the product ended.\n${product.output().slice(-3000)}\n${faults.join("\n")}`,
            ),
          );
      const isUnrefused = mustRefuse && !(answer.status >= 400 && /larger|deeper|more than/.test(answer.text));
      const fault =
        faultIn(answer) ??
        (isUnrefused
          ? "not refused for its size"
          : logged.includes("FAULT") && !logged.includes(NEEDS_OPTION) && "an error in the log");
      if (fault)
        faults.push(
          `${label}, ${change}: ${fault}. ${answer.status} ${answer.text.slice(-200)} ${logged.slice(0, 500)}`,
        );
      counts[isRefused(answer) ? "refused" : "accepted"]++;
    }

    const strained = new Set<string>();
    async function tryRow(row: Route | Tool) {
      const user = userOf(row);
      if ("way" in row) {
        for (const bad of sample(mutantsOf(row.input))) {
          await judge(`${row.name} (${row.way})`, bad, callTool(world, user, { ...row, input: bad.value }));
        }
        return;
      }
      // The rows of one route share its limits.
      for (const bad of strained.has(row.route) ? [] : excessiveRequests(row)) {
        await judge(row.route, bad, send(url, user, bad.value), true);
      }
      strained.add(row.route);
      for (const bad of sample(badRequests(row))) await judge(row.route, bad, send(url, user, bad.value));
    }

    const destroys = ({ order = 0 }: Route | Tool) => order >= 2;
    try {
      await trySockets(world, sample);
      for (const row of rows.filter((row) => !destroys(row))) await tryRow(row);
      await expectReadable(world, routes);
      for (const row of rows.filter(destroys)) await tryRow(row);
    } finally {
      expect.soft(faults.join("\n")).toBe("");
      expect.soft(product.isAlive(), product.output().slice(-3000)).toBe(true);
    }
    console.log(`${kind}: ${rows.length} rows, ${counts.refused} requests refused and ${counts.accepted} accepted.`);
    // Otherwise the examples have gone stale, and nothing got past the first check.
    expect(counts.accepted).toBeGreaterThan(counts.refused / 10);
  },
);
