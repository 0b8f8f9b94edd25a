import { test as base } from "@playwright/test";
import { buildPage, type PageName } from "../../../lab/bench/src/browser/build-page.ts";
import { ChatPage } from "../../../lab/bench/src/browser/chat-page.ts";
import type { Side } from "../../../lab/bench/src/services/hosts.ts";
import type { Service } from "../../../lab/bench/src/services/listen.ts";
import { start as startOriel } from "../../../lab/bench/src/services/oriel.ts";

interface Fixtures {
  /** Closes a server after the test, and returns its address. */
  serve(starting: Promise<Service>): Promise<string>;
  /** A production build of either chat, in front of Oriel's runtime. The model is the benchmark's script. */
  chatOnOriel(side: Side, partners: Record<string, string>, name?: PageName): Promise<ChatPage>;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async serve({}, use) {
    const services: Service[] = [];
    await use(async (starting) => {
      const service = await starting;
      services.unshift(service);
      return service.url;
    });
    for (const service of services) await service.close();
  },

  async chatOnOriel({ page, serve }, use, { project }) {
    await use(async (side, partners, name = side) => {
      // Playwright empties this directory before each run, so a page is built once in a run and is never stale.
      const built = await buildPage(name, project.outputDir);
      const url = await serve(startOriel({ partners, page: built, database: ":memory:" }));
      return new ChatPage(page, { side, url });
    });
  },
});
