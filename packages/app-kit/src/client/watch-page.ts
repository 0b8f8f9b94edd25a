import { headersOf, type RestOptions } from "./over-rest.ts";
import { POLL_MS, poll, pollerGroup } from "./poll.ts";
import type { Watch } from "./watch-host.ts";

/** A proxy may drop the stream without a word. */
const POLL_BESIDE_STREAM_MS = 15_000;

/** In the product's own page: all watchers share one stream of changes, and poll while there is none. */
export function watchPage(url: string, options: RestOptions): Watch {
  const pollers = pollerGroup();
  let stream: AbortController | undefined;
  let isLive = false;
  let openedAt = 0;

  function hangUp() {
    stream?.abort();
    stream = undefined;
    isLive = false;
  }

  async function listen() {
    const own = new AbortController();
    const { signal } = own;
    stream = own;
    openedAt = Date.now();
    // A browser has six connections to a host, which hidden tabs must not use up.
    document.addEventListener("visibilitychange", () => document.hidden && hangUp(), { signal });
    try {
      const response = await fetch(url, {
        headers: await headersOf(options),
        credentials: options.credentials,
        signal,
      });
      const isStream = response.headers.get("Content-Type")?.startsWith("text/event-stream");
      const events = isStream ? response.body?.getReader() : undefined;
      while (events && !(await events.read()).done) {
        isLive = true;
        pollers.now();
      }
    } catch {
      // The next poll that ends tries again, and the poll itself reports what is wrong.
    }
    if (stream === own) hangUp();
  }

  return (refresh) => {
    async function refreshAndListen() {
      await refresh();
      // A stream that is cut after its first event would otherwise be opened again without pause.
      const isDue = !stream && Date.now() - openedAt >= POLL_MS;
      if (isDue && !pollers.isEmpty() && !document.hidden) void listen();
    }
    const poller = poll(refreshAndListen, () => (isLive ? POLL_BESIDE_STREAM_MS : POLL_MS));
    return pollers.add(poller, () => {
      if (!pollers.isEmpty()) return;
      hangUp();
      openedAt = 0;
    });
  };
}
