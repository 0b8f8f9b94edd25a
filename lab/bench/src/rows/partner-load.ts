import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ServerSummary } from "@oriel/runtime/wire";
import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { BASE_PATH } from "../services/host-options.ts";
import { type Host, onBothHosts, startOriel } from "../services/hosts.ts";
import type { OrielHostOptions } from "../services/oriel.ts";
import { plainReply } from "../services/script.ts";
import { spawn } from "../services/spawn.ts";

const MANY = { partners: 100, tools: 2000 };

/** The first token of a new thread, whose reply proves that the model was offered this many tools. */
const firstToken = (host: Host, tools: number) => async () => {
  const text = randomUUID();
  return (await new Thread(host).send(text, plainReply(text, 1, tools))).firstTokenMs;
};

function silentPartner(servers: OrielHostOptions["servers"]): Pick<Row, "unit" | "against" | "setUp"> {
  return {
    unit: "ms",
    against: "Oriel without that partner",
    async setUp(scope) {
      const url = await spawn(scope, "partners", { delayMs: 0 });
      const healthy = { p0: `${url}/p0` };
      return {
        subject: firstToken(await startOriel(scope, { partners: { ...healthy, silent: `${url}/silent` }, servers }), 2),
        baseline: firstToken(await startOriel(scope, { partners: healthy, servers }), 2),
      };
    },
  };
}

async function untilAllListed(host: Host): Promise<void> {
  for (let waitedMs = 0; ; waitedMs += 250) {
    const answer = await fetch(`${host.url}${BASE_PATH}/servers?threadId=set-up`);
    const listed = ((await answer.json()) as ServerSummary[]).flatMap(({ tools }) => tools).length;
    if (listed === MANY.tools) return;
    assert(waitedMs < 30_000, `Only ${listed} tools were listed.`);
    await sleep(250);
  }
}

function manyPartners(servers: "fixed" | "function"): Row {
  return {
    id: `many-partners-${servers}`,
    title: `First token, 100 partners with 2,000 tools${servers === "function" ? ", from a function" : ""}`,
    against: "Oriel with none",
    unit: "ms",
    goal: { ratio: 0.5 },
    isOptIn: servers === "fixed",
    samples: 200,
    warmUps: 300,
    async setUp(scope) {
      const url = await spawn(scope, "partners", { delayMs: 0 });
      const ids = Array.from({ length: MANY.partners }, (_, index) => `wide${index}`);
      const partners = Object.fromEntries(ids.map((id) => [id, `${url}/${id}`]));
      const host = await startOriel(scope, { partners, servers });
      await untilAllListed(host);
      // With so many tools the model is offered one, which searches the rest.
      return {
        subject: firstToken(host, 1),
        baseline: firstToken(await startOriel(scope, { partners: {}, servers }), 0),
      };
    },
  };
}

export const partnerLoadRows: Row[] = [
  {
    id: "silent-partner-first",
    title: "First token, first contact with a silent partner",
    goal: { atMost: 2000 },
    samples: 3,
    warmUps: 1,
    ...silentPartner("new-each-thread"),
  },
  {
    id: "silent-partner-later",
    title: "First token, later turns with a silent partner",
    samples: 200,
    warmUps: 300,
    ...silentPartner("fixed"),
  },
  {
    id: "silent-partner-stock",
    title: "First token with a silent partner, one turn",
    unit: "ms",
    isOptIn: true,
    samples: 1,
    warmUps: 0,
    setUp: (scope) => onBothHosts(scope, { partners: ["p0", "silent"], delayMs: 0 }, (host) => firstToken(host, 2)),
  },
  manyPartners("fixed"),
  manyPartners("function"),
];
