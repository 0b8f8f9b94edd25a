import { expect, onTestFinished, test, vi } from "vitest";
import type { OrielOptions } from "../options.ts";
import { scriptedModel } from "../testing/index.ts";
import { createOrielRoute } from "./oriel-route.ts";

/** Each call of `evaluate` is Next.js running the route's module once more. */
function routeModule() {
  const basePath = `/${crypto.randomUUID()}`;
  const evaluate = (options: Partial<OrielOptions> = {}) => {
    const defaults = { model: scriptedModel([]), identify: () => ({ id: "ann" }), database: ":memory:" };
    const route = createOrielRoute({ ...defaults, basePath, ...options });
    onTestFinished(() => route.runtime().then((oriel) => oriel.close()));
    return route;
  };
  const requestFor = (path: string) => new Request(`http://localhost${basePath}${path}`);
  const statusOf = async (handle: (request: Request) => Promise<Response>) =>
    (await handle(requestFor("/threads"))).status;
  return { evaluate, requestFor, statusOf };
}

test("needs no key until a request comes, and starts at a later one if it could not at the first", async () => {
  const { evaluate, statusOf } = routeModule();
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  const { GET } = evaluate({ model: "anthropic/any" });
  await expect(statusOf(GET)).rejects.toThrow("needs ANTHROPIC_API_KEY");
  vi.stubEnv("ANTHROPIC_API_KEY", "key");
  expect(await statusOf(GET)).toBe(200);
});

test("a hot reload closes the runtime, and old and new handlers share the one that follows", async () => {
  const { evaluate, statusOf } = routeModule();
  const before = evaluate();
  const first = await before.runtime();
  const after = evaluate({ identify: () => null });
  expect(await Promise.all([statusOf(after.GET), statusOf(before.GET)])).toEqual([401, 401]);
  expect(await before.runtime()).toBe(await after.runtime());
  expect(await statusOf(first.fetch)).toBe(503);
});

test("the signal that stops Next.js ends a page's event stream and its connection", async () => {
  vi.spyOn(process, "listenerCount").mockImplementation((signal) => Number(signal === "SIGTERM"));
  const once = vi.spyOn(process, "once").mockReturnValue(process);
  const { evaluate, requestFor } = routeModule();
  const { GET } = evaluate();
  const events = await GET(requestFor("/events"));
  expect(once.mock.calls.map(([signal]) => signal)).toEqual(["SIGTERM"]);

  await (once.mock.calls[0]![1] as () => Promise<void>)();
  await events.text();
  const retry = await GET(requestFor("/events"));
  expect([retry.status, retry.headers.get("connection")]).toEqual([503, "close"]);
});

test("the sandbox's page holds its policy, in case the site's header replaces it", async () => {
  const { evaluate, requestFor } = routeModule();
  const csp = JSON.stringify({ connectDomains: ["https://api.example"] });
  const response = await evaluate().GET(
    requestFor(`/sandbox?${new URLSearchParams({ page: "http://localhost", csp })}`),
  );
  const [, policy] = /<meta http-equiv="Content-Security-Policy" content="(.*?)">/.exec(await response.text())!;
  expect(policy).toContain("connect-src https://api.example");
  expect(policy).not.toMatch(/sandbox|frame-ancestors/);
  expect(response.headers.get("content-security-policy")).toContain("sandbox allow-scripts");
});

test("in production a second bundle gets the runtime that is running", async () => {
  vi.stubEnv("NODE_ENV", "production");
  const { evaluate } = routeModule();
  const first = await evaluate().runtime();
  expect(await evaluate().runtime()).toBe(first);
});
