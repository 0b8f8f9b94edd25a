import { connectDirectly, openApp } from "../clients/app.ts";
import type { Row, Sample } from "../row.ts";
import { onBothHosts } from "../services/hosts.ts";
import { summarise } from "../summarise.ts";

const SAMPLES = 60;
const MOST_OVER_DIRECT_MS = 3;

/** The samples that count are the last ones, after the warm-up. */
function recorded(sample: Sample) {
  const figures: number[] = [];
  return {
    async sample() {
      const figure = await sample();
      figures.push(figure);
      return figure;
    },
    median: () => summarise(figures.slice(-SAMPLES), "ms").median,
  };
}

export const appCall: Row = {
  id: "app-call",
  title: "An app's tool call, partner 20 ms away",
  unit: "ms",
  goal: { ratio: 2.5 },
  samples: SAMPLES,
  warmUps: 300,
  async setUp(scope) {
    const hosts = await onBothHosts(scope, { partners: ["p0"], delayMs: 20 }, (host) => openApp(host, "p0"));
    const oriel = recorded(hosts.subject);
    const direct = recorded(await connectDirectly(scope, `${hosts.partnersUrl}/p0`));
    return {
      subject: oriel.sample,
      baseline: hosts.baseline,
      floor: direct.sample,
      condition() {
        const over = oriel.median() - direct.median();
        return {
          text: `${over.toFixed(1)} ms over direct, of at most ${MOST_OVER_DIRECT_MS}`,
          isMet: over <= MOST_OVER_DIRECT_MS,
        };
      },
    };
  },
};
