import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createSecretLogin } from "./secret-login.ts";

const SITE = "http://127.0.0.1:4690";

async function open() {
  const login = await createSecretLogin({ title: "Notes", users: [{ id: "ann" }, { id: "bo" }], basePath: "/" });
  onTestFinished(login.close);
  const send = (secret: string, headers = {}) =>
    login.fetch(new Request(`${SITE}/sign-in/session`, { method: "POST", headers, body: JSON.stringify({ secret }) }));
  const statusOf = async (secret: string) => (await send(secret)).status;
  const userWith = async (key: string) =>
    (await login.identify(new Request(SITE, { headers: { "oriel-key": key } })))?.id;
  const [ann, bo] = login.secrets.map(({ secret }) => secret) as [string, string];
  return { login, send, statusOf, userWith, ann, bo };
}

test("a secret, or its whole link, gives a session of its own user, and nothing else does", async () => {
  const { send, userWith, ann, bo } = await open();
  const { key } = await (await send(` ${SITE}/sign-in#${bo}\n`)).json();
  expect(await userWith(key)).toBe("bo");
  for (const forged of ["", "bo", bo, `${key}x`]) expect(await userWith(forged)).toBeUndefined();
  expect(await (await open()).userWith(key)).toBeUndefined();
  expect((await send(ann, { "sec-fetch-site": "cross-site" })).status).toBe(403);
  expect((await send(ann.slice(0, 16) + bo.slice(16))).status).toBe(401);
});

test("a stranger's guesses are stopped, and do not lock the owner out", async () => {
  const { statusOf, ann } = await open();
  const statuses = await Promise.all(Array.from({ length: 30 }, (_, index) => statusOf(`guess ${index}`)));
  expect(statuses.filter((status) => status === 401)).toHaveLength(10);
  expect(statuses.filter((status) => status === 429)).toHaveLength(20);
  expect(await statusOf(ann)).toBe(200);
});

test("someone who saw the start of a secret gets ten tries a minute", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { statusOf, ann, bo } = await open();
  for (let tries = 0; tries < 10; tries++) await statusOf(ann.slice(0, 20));
  expect([await statusOf(ann), await statusOf(bo)]).toEqual([429, 200]);
  vi.advanceTimersByTime(60_001);
  expect(await statusOf(ann)).toBe(200);
});

test("the way back never leaves the site", async () => {
  const { login } = await open();
  const nextAfter = async (returnTo: string) => {
    const page = await login.fetch(new Request(`${SITE}/sign-in?${new URLSearchParams({ returnTo })}`));
    return /data-next="([^"]*)">/.exec(await page.text())![1]!;
  };
  expect(await nextAfter("/oauth/authorize?a=1")).toBe("/oauth/authorize?a=1");
  const piece = fc.constantFrom("/", "\\", ".", "..", "\t", "a.example", "https:", "javascript:", "@", '"', "?");
  await fc.assert(
    fc.asyncProperty(
      fc.string({ unit: piece }),
      async (wanted) => new URL(await nextAfter(wanted), SITE).origin === SITE,
    ),
    { seed: 1, numRuns: 300 },
  );
});
