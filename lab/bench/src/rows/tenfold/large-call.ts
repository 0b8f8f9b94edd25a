import { callsOf } from "../../clients/app.ts";
import { Thread } from "../../clients/thread.ts";
import { startOriel } from "../../services/hosts.ts";
import { spawn } from "../../services/spawn.ts";
import { tenfold } from "./tenfold.ts";

export const largeCall = tenfold({
  id: "app-call",
  title: (size) => `An app's call that sends and gets back ${size} characters, partner on loopback`,
  usual: 50_000,
  samples: 30,
  warmUps: 20,
  async setUp(scope) {
    const partners = { p0: `${await spawn(scope, "partners", { delayMs: 0 })}/p0` };
    const thread = new Thread(await startOriel(scope, { partners }));
    const { view } = await thread.showApp("p0");
    return (length) => callsOf(thread, view, length);
  },
});
