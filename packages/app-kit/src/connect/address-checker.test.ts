import { expect, test, vi } from "vitest";
import { product } from "../sign-in/product.test.fixture.ts";
import { AddressChecker } from "./address-checker.ts";

const TUNNEL = "https://tunnel.example";

/** No connection is opened: `answer` stands for the whole network. */
async function checkerWith(answer: (arrive: (origin: string) => unknown) => any, address = "93.184.216.34") {
  const fetch = vi.fn(async (url: string | URL) =>
    answer((origin) => checker.arrive(String(url).split("/").at(-1)!, origin)),
  );
  const { signIn } = await product();
  const checker: AddressChecker = new AddressChecker("/connect/proof", signIn.checks, {
    fetch,
    resolve: async () => [address],
  });
  return { checker, fetch };
}

const arrivingAs = (origin: string) => async (arrive: (origin: string) => unknown) => {
  await arrive(origin);
  return new Response(null, { status: 204 });
};
const answering =
  (status: number, body = {}) =>
  () =>
    Response.json(body, { status });
const failing = (code: string) => () => {
  throw new TypeError("fetch failed", { cause: { code } });
};

test("an address passes when the word arrives under it, and the word then counts no more", async () => {
  const { checker, fetch } = await checkerWith(arrivingAs(TUNNEL));
  expect(await checker.check(TUNNEL)).toEqual({ ok: true, message: `${TUNNEL} leads to this server.` });
  await expect(checker.arrive(String(fetch.mock.calls[0]![0]).split("/").at(-1)!, TUNNEL)).rejects.toThrow(
    "No such check",
  );
});

test.each([
  ["takes its address to be http://localhost:4690", arrivingAs("http://localhost:4690")],
  ["not from this server", () => new Response(null, { status: 204 })],
  ["another Oriel server", answering(404, { code: "unknown_check" })],
  ["a port that refuses tunnels", answering(403, { code: "forwarded" })],
  ["the tunnel's own login", answering(401)],
  ["redirects elsewhere", answering(302)],
  ["does not reach this server", answering(502)],
  ["no DNS record", failing("ENOTFOUND")],
  ["certificate", failing("DEPTH_ZERO_SELF_SIGNED_CERT")],
])("a failed check says: %s", async (cause, answer) => {
  expect(await (await checkerWith(answer)).checker.check(TUNNEL)).toEqual({
    ok: false,
    message: expect.stringContaining(cause),
  });
});

test("a private or plain address is not fetched", async () => {
  const { checker, fetch } = await checkerWith(arrivingAs(TUNNEL), "10.0.0.5");
  expect((await checker.check(TUNNEL)).message).toContain("private address");
  expect((await checker.check("http://tunnel.example")).message).toContain("not HTTPS");
  expect(fetch).not.toHaveBeenCalled();
});
