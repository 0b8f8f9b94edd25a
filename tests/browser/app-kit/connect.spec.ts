import { expect, type Page } from "@playwright/test";
import { expectAccessible } from "../support/axe.ts";
import { test } from "../support/lab-fixture.ts";
import { serveProxy, startSignIn } from "../support/signing-client.ts";

type Signing = Awaited<ReturnType<typeof startSignIn>>;
type Connected = Awaited<ReturnType<Signing["connect"]>>;

const COUNT = { dataset: "flights", measures: [{ op: "count" }] };

const statusWith = async (url: string, token: string) =>
  (await fetch(url, { method: "POST", headers: { authorization: `Bearer ${token}` } })).status;

/** Spoils the access token, so that the client has to refresh. Then revokes it in the wizard, by keyboard. */
async function refreshThenRevoke(wizard: Page, url: string, { kept }: Signing, client: Connected) {
  const before = kept.tokens;
  kept.tokens = { ...before, access_token: "spoilt" };
  expect(await client.call("canvas_list")).toContain("On-time performance");
  expect(kept.tokens.refresh_token).not.toBe(before.refresh_token);

  const { access_token } = kept.tokens;
  await wizard.getByRole("button", { name: /^Revoke / }).press("Enter");
  await wizard.keyboard.press("Tab");
  await wizard.keyboard.press("Enter");
  await expect(wizard.getByText("None yet.")).toBeVisible();
  await expect(wizard.getByRole("heading", { name: "Connected clients" })).toBeFocused();
  expect(await statusWith(url, access_token)).toBe(401);
  await expect(client.call("canvas_list")).rejects.toThrow();
  await client.close();
}

test("two people connect SDK clients, here and through a tunnel, see only their own, and revoke them", async ({
  page: wizard,
  context,
  lab,
}) => {
  const problems: string[] = [];
  wizard.on("console", (message) => /Content Security|Trusted/.test(message.text()) && problems.push(message.text()));
  const tunnel = await serveProxy(lab.tunnel.port);
  const [localUrl, tunnelUrl] = [`${lab.url}/api/canvas/mcp`, `${tunnel.url}/api/canvas/mcp`];
  const window = await context.newPage();

  // The dispatcher, signed out, starts in a client on this machine.
  const name = "Visual Studio Code <img src=x>";
  const local = await startSignIn(window, { sdk: "v2", name, url: localUrl });
  await window.getByRole("button", { name: /Demo dispatcher/ }).click();
  await expect(window.getByRole("button", { name: "Allow" })).toBeVisible();

  await wizard.goto(`${lab.url}/connect`);
  await expect(wizard.getByText(`cloudflared tunnel --url http://127.0.0.1:${lab.tunnel.port}`)).toBeVisible();
  await wizard.getByLabel("Public address").fill(tunnel.url.replace("http:", "https:"));
  await wizard.keyboard.press("Enter");
  await expect(wizard.getByText("is a private address")).toBeVisible();
  await wizard.getByRole("radio", { name: "ChatGPT" }).press("ArrowRight");
  await expect(wizard.getByText(localUrl)).toBeVisible();
  await expect(wizard.getByText("Open a tunnel")).toBeHidden();

  await local.allow();
  await expect(wizard.getByText("VS Code has signed in. Waiting for its first request")).toBeVisible();
  const dispatcher = await local.connect();
  await expect(wizard.getByText(`${name} is connected`)).toBeVisible();
  await expectAccessible(wizard, "html");
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await wizard.getByRole("button", { name: "Copy the MCP address" }).click();
  await expect.poll(() => wizard.evaluate(() => navigator.clipboard.readText())).toBe(localUrl);
  const shown = await dispatcher.call("show_canvas");
  expect(shown).toContain("2999994");
  const dashboardId = /dashboardId (\w+)/.exec(shown)![1]!;

  // Cookies ignore ports, so the tunnel gets the dispatcher's. It asks for a secret all the same.
  const remote = await startSignIn(window, { sdk: "1.x", name: "Claude", url: tunnelUrl });
  await window.getByLabel("Secret").fill("a guess");
  await window.keyboard.press("Enter");
  await expect(window.getByRole("alert")).toContainText("not the secret");
  await window.getByLabel("Secret").fill(lab.tunnel.secrets["gate-agent"]!);
  await window.keyboard.press("Enter");
  await expect(window.getByText("Demo gate agent")).toBeVisible();
  await remote.allow();
  const gateAgent = await remote.connect();
  expect(await gateAgent.call("show_canvas")).toContain("On-time performance from SEA");
  expect(await gateAgent.call("canvas_list")).not.toContain(dashboardId);
  expect(await gateAgent.call("show_canvas", { dashboardId })).toContain("You have no dashboard");
  expect(await gateAgent.call("canvas_query", COUNT)).toMatch(/\b50231\b/);
  expect(await dispatcher.call("canvas_query", COUNT)).toMatch(/\b3000000\b/);
  expect(await statusWith(tunnelUrl, local.kept.tokens.access_token)).toBe(401);

  await refreshThenRevoke(wizard, localUrl, local, dispatcher);
  await context.request.put(`${lab.url}/api/session/gate-agent`);
  await wizard.reload();
  await refreshThenRevoke(wizard, tunnelUrl, remote, gateAgent);
  tunnel.close();
  expect(problems).toEqual([]);
});
