import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";
import { words } from "../services/script.ts";

const TOKENS = 2000;
const REPLY = words(TOKENS);

export const longReply: Row = {
  id: "long-reply",
  title: "A whole reply of 2,000 tokens, 1 partner on loopback",
  unit: "ms",
  samples: 5,
  warmUps: 20,
  setUp: (scope) =>
    onBothHosts(scope, { partners: ["p0"], delayMs: 0 }, (host) => async () => {
      return (await new Thread(host).send(`write ${TOKENS}`, REPLY)).finishedMs;
    }),
};
