import { afterEach, describe, expect, test, vi } from "vitest";
import { begin, comeBack, consent, cookiesOf, hostOf, oauthPartner } from "../support/oauth-partner.ts";

afterEach(() => vi.useRealTimers());

async function consented(account = "ann@crm") {
  const partner = await oauthPartner();
  const host = await hostOf(partner);
  const { url, cookie } = await begin(host);
  return { partner, host, cookie, back: await consent(url, account) };
}

type Attempt = Awaited<ReturnType<typeof consented>>;

describe("the callback", () => {
  test("works once", async () => {
    const { partner, host, back, cookie } = await consented();
    const answers = await Promise.all([1, 2].map(() => comeBack(host, back, { cookie })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 400]);
    expect(partner.issuer.grants).toEqual(["authorization_code"]);
    expect(await host.whoami()).toBe("ann@crm");
  });

  test.each<[string, (attempt: Attempt) => any, string]>([
    ["in a browser that did not begin it", () => ({ cookie: "" }), "another browser"],
    [
      "with the cookie of another sign-in",
      async ({ host }) => ({ cookie: (await begin(host, "bob")).cookie }),
      "another browser",
    ],
    ["with a guessed cookie", ({ cookie }) => ({ cookie: cookie.replace(/=.*/, "=guess") }), "another browser"],
    ["once another user has logged in to the product", () => ({ "x-user": "bob" }), "another user"],
    ["after ten minutes", () => void vi.setSystemTime(Date.now() + 601_000), "expired"],
    ["from another issuer", ({ back }) => back.searchParams.set("iss", "https://other.example"), "not from the"],
    ["with no issuer, when one was promised", ({ back }) => back.searchParams.delete("iss"), "not from the"],
  ])("connects nobody %s, and spends the state", async (_, change, message) => {
    const attempt = await consented();
    const { partner, host, back, cookie } = attempt;
    const honest = new URL(back);
    const { page } = await comeBack(host, back, { cookie, ...(await change(attempt)) });
    expect(page).toContain(message);
    expect((await comeBack(host, honest, { cookie })).status).toBe(400);
    expect(partner.issuer.grants).toEqual([]);
  });

  test("says that the person refused", async () => {
    const { host, back, cookie } = await consented("");
    expect((await comeBack(host, back, { cookie })).page).toContain("Access to CRM was not allowed");
  });

  test("shows none of the issuer's own words", async () => {
    const { host, back, cookie } = await consented("");
    back.searchParams.set("error", "<b>Call us</b>");
    back.searchParams.set("error_description", "Call us");
    const { page } = await comeBack(host, back, { cookie });
    expect(page).toContain("Signing in to CRM failed");
    expect(page).not.toContain("Call us");
  });
});

describe("the redirect address", () => {
  const redirectOf = ({ url }: any) => new URL(url).searchParams.get("redirect_uri");

  test("is on the page's origin behind a proxy, whatever a forwarding header says", async () => {
    const host = await hostOf(await oauthPartner());
    const headers = {
      origin: "https://app.example",
      "sec-fetch-site": "same-origin",
      "x-forwarded-host": "other.example",
    };
    const begun = await begin(host, "ann", headers);
    expect(redirectOf(begun)).toBe("https://app.example/api/oriel/sign-in/callback");
    expect(begun.response.headers.get("set-cookie")).toMatch(/^__Host-.*HttpOnly; Secure; SameSite=Lax/);
    expect(redirectOf(await begin(host, "bob"))).toBe(`${host.origin}/api/oriel/sign-in/callback`);
  });

  test("needs `publicUrl` for a page on another origin", async () => {
    const host = await hostOf(await oauthPartner(), { allowedOrigins: ["https://app.example"] });
    const { response, message } = await begin(host, "ann", { origin: "https://app.example" });
    expect([response.status, message]).toEqual([400, expect.stringContaining("`publicUrl`")]);
  });
});

test("for a page on another origin, only our own window can collect the cookie", async () => {
  const origin = "https://app.example";
  const host = await hostOf(await oauthPartner(), { allowedOrigins: [origin], publicUrl: "https://api.example" });
  const { url, confirm, cookie } = await begin(host, "ann", { origin });
  expect([confirm, cookie]).toEqual([true, ""]);
  const start = url.replace("https://api.example", host.origin);
  const page = await fetch(start);
  expect(cookiesOf(page)).toEqual([]);
  expect(await page.text()).toContain(`data-page-origin="${origin}"`);

  const collect = (site: string) => fetch(start, { method: "POST", headers: { "sec-fetch-site": site } });
  expect((await collect("cross-site")).status).toBe(403);
  const collected = await collect("same-origin");
  const back = await consent(((await collected.json()) as any).url, "ann@crm");
  await comeBack(host, back, { cookie: cookiesOf(collected).join() });
  expect(await host.whoami()).toBe("ann@crm");
});

test("a user may begin 30 sign-ins a minute", async () => {
  const host = await hostOf(await oauthPartner());
  const begun = await Promise.all(Array.from({ length: 31 }, () => begin(host)));
  expect(begun.filter(({ response }) => response.status === 429)).toHaveLength(1);
});
