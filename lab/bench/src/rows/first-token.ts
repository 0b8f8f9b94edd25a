import { Thread } from "../clients/thread.ts";
import type { Row } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";

function firstToken(count: number, delayMs: number): Pick<Row, "unit" | "warmUps" | "setUp"> {
  const partners = Array.from({ length: count }, (_, index) => `p${index}`);
  return {
    unit: "ms",
    warmUps: 300,
    setUp: (scope) =>
      onBothHosts(scope, { partners, delayMs }, (host) => async () => {
        return (await new Thread(host).chat(count)).firstTokenMs;
      }),
  };
}

export const firstTokenManyPartners: Row = {
  id: "first-token-20-partners",
  title: "First token, 20 partners 20 ms away",
  goal: { ratio: 100 },
  samples: 10,
  ...firstToken(20, 20),
};

export const firstTokenOnePartner: Row = {
  id: "first-token-1-partner",
  title: "First token, 1 partner on loopback",
  goal: { ratio: 2 },
  samples: 200,
  ...firstToken(1, 0),
};
