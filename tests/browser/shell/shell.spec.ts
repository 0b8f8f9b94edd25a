import type { Page } from "@playwright/test";
import { expectAccessible } from "../support/axe.ts";
import { expect } from "../support/fixtures.ts";
import { MARKUP, signIn, test } from "./product.ts";

function partsOf(page: Page) {
  const named = (role: "link" | "button" | "heading" | "textbox") => (name: string | RegExp) =>
    page.getByRole(role, { name, exact: true });
  const nav = page.getByRole("navigation", { name: "Workspace" });
  const app = page.frameLocator("[data-oriel-screen][data-active] iframe").frameLocator("iframe");
  return {
    link: named("link"),
    button: named("button"),
    field: named("textbox"),
    nav,
    app,
    go: (name: string | RegExp) => nav.getByRole("link", { name, exact: true }).click(),
    title: page.getByRole("heading", { level: 1 }),
    confirm: (name: string) => page.getByRole("alertdialog").getByRole("button", { name }).click(),
    setProps: (props: object) => page.evaluate((props) => (window as any).setProps(props), props),
    tell: (method: string, params: object) =>
      app.locator("body").evaluate((_, message) => parent.postMessage(message, "*"), {
        jsonrpc: "2.0",
        method: `ai.nimblebrain/${method}`,
        params,
        ...(method === "notify" && { id: String(Math.random()) }),
      }),
  };
}

async function createOps(page: Page, url: string) {
  const headers = { "X-Oriel-Client": "1" };
  await page.request.post(`${url}/api/oriel/workspaces`, { headers, data: { name: "Ops" } });
}

test("apps, their addresses and the chat, on a desk, on a phone and in a product's own layout", async ({
  page,
  shell,
}) => {
  const { link, button, field, nav, app, go, title, setProps, tell } = partsOf(page);
  await createOps(page, shell.url);
  await page.goto(`${shell.url}/shell/w/ops`);

  const facets = page.locator("[data-oriel-facet]");
  await expect(facets).toHaveText([/^3 critical <img/, /^warning <img src=x> Unavailable/, /^12 info/]);
  await expect(nav.getByRole("link")).toContainText([
    "Overview",
    "Files",
    "Tasks",
    "Billing",
    "Crew",
    "Fleet",
    "View all",
  ]);
  await expect(nav).not.toContainText(/Wiki|Help|Board/);
  await expectAccessible(page, ".oriel-shell");
  await button(/^Hide “critical/).click();
  await expect(facets).toHaveCount(2);
  shell.counts.critical = 4;
  shell.announce();
  await facets.getByRole("link", { name: /^Critical 4 critical/ }).click();

  // What is typed in a frame survives only if that frame neither moves nor loads again.
  const note = app.getByRole("textbox");
  await expect(page).toHaveURL(/\/shell\/w\/ops\/app\/tasks$/);
  await note.fill("kept");
  await field("Message").fill("unsent");
  await go("Board");
  await expect(note).toHaveValue("");
  await page.goBack();
  await expect(note).toHaveValue("kept");
  await go(/^View all/);
  await page.getByRole("searchbox").fill("WÍKI team");
  await expect(page.locator("[data-oriel-card]")).toHaveCount(1);
  await page.locator("[data-oriel-card]").click();
  await expect(page).toHaveTitle("Wiki · Ops");
  await expect(page.locator("[data-oriel-screen]")).toHaveCount(2);
  await go("Tasks");
  await expect(note).toHaveValue("kept");
  await expect(field("Message")).toHaveValue("unsent");
  await expect(field("Message")).toHaveAttribute("placeholder", "Ask about Tasks…");

  await tell("location", {
    trail: [
      { id: "all", label: "Tasks" },
      { id: "7", label: MARKUP },
    ],
  });
  await expect(title).toHaveText(MARKUP);
  await page.getByRole("navigation", { name: "Breadcrumb" }).getByRole("button", { name: "Tasks" }).click();
  const sentTo = async () => {
    const heard: any[] = await app.locator("body").evaluate(() => (window as any).heard);
    return heard.filter(({ method }) => method.endsWith("/navigate")).map(({ params }) => params.id);
  };
  await expect.poll(sentTo).toEqual(["all"]);
  await page.evaluate(() => {
    history.pushState(null, "", "?target=7");
    dispatchEvent(new PopStateEvent("popstate"));
  });
  await expect.poll(sentTo).toEqual(["all", "7"]);
  await page.goBack();
  await expect.poll(sentTo).toEqual(["all", "7", "all"]);
  await tell("notify", { level: "error", title: "Not saved", description: MARKUP });
  await expect(page.getByRole("alert")).toHaveText(`TasksNot saved${MARKUP}`);
  await button("Dismiss “Not saved”").click();

  await setProps({
    theme: "dark",
    kit: { logo: "Acme", tokens: { accent: { light: "blue", dark: "rgb(255, 200, 0)" } } },
  });
  await expect(button("Send")).toHaveCSS("background-color", "rgb(255, 200, 0)");
  await expect(app.locator("html")).toHaveCSS("--color-text-info", "rgb(255, 200, 0)");
  await expect(nav).toContainText("Acme");
  await expect(note).toHaveValue("kept");

  const edge = page.getByRole("separator", { name: "Width of the chat" });
  await edge.hover();
  await page.mouse.down();
  await page.mouse.move(780, 300);
  await page.mouse.up();
  await edge.press("ArrowLeft");
  await button("Close the chat").click();
  await expect(button("Open the chat")).toBeFocused();
  await page.reload();
  await expect(note).toHaveValue("");
  await button("Open the chat").press("Control+/");
  await expect(field("Message")).toBeFocused();
  await expect(edge).toHaveAttribute("aria-valuenow", "524");

  await page.setViewportSize({ width: 375, height: 700 });
  await expect(field("Message")).toBeHidden();
  await button("Open the navigation").click();
  await expectAccessible(page, ".oriel-shell-drawer");
  await go("Help");
  await expect(title).toHaveText("Help");
  await expect(nav).toBeHidden();
  await button("Open the chat").click();
  await expect(title).toBeHidden();
  await field("Message").press("Enter");
  await expect(page.locator('[data-oriel-message="assistant"]')).toContainText("Noted.");

  await page.setViewportSize({ width: 1280, height: 800 });
  await setProps({ own: true, labels: { overview: "Start" } });
  await expect(title).toHaveText("Ops / Start / 3 waiting");
  await expect(page.getByText("Our overview")).toBeVisible();
  await expect(link("Our tasks")).toHaveAttribute("href", "#/shell/w/ops/app/tasks");
  await link("Our tasks").click();
  await expect(note).toBeVisible();
  expect(await page.evaluate(() => (window as any).routerLocation)).toBe("/shell/w/ops/app/tasks");
  await expect(page).toHaveURL(/app\/help$/);
});

test("an admin sets a workspace up, and a member who joins it sees no admin's controls", async ({ page, shell }) => {
  const { link, button, field, nav, app, go, title, confirm } = partsOf(page);
  await page.goto(`${shell.url}/shell`);
  await expect(page).toHaveURL(/\/shell\/w\/personal$/);
  await button(/switch workspace/).click();
  await link("New workspace").click();
  await field("Name").fill("Ops");
  await button("Create workspace").click();
  await expect(page).toHaveURL(/\/w\/ops$/);
  await go("Settings");
  await field("Name").fill("Operations");
  await button("Save").click();
  await expect(nav).toContainText("Operations");
  await expect(field("MCP address")).toHaveValue(`${shell.url}/api/oriel/mcp/ops`);
  await link("Members").click();
  await page.getByRole("combobox", { name: "Role of ada" }).selectOption("member");
  await confirm("Give up");
  await expect(page.getByRole("alertdialog").getByRole("alert")).toContainText("admin");
  await page.keyboard.press("Escape");
  await button("Create link").click();
  const invitation = await field("Invitation link").inputValue();

  await link("Apps").click();
  await link("Install an app").click();
  await field("Server address").fill(shell.partnerUrl);
  await button("Review").click();
  await expect(page.getByRole("main")).toContainText("Nobody has vetted 127.0.0.1");
  await button("Cancel").click();
  await button("Review Mail").click();
  await expect(page.getByRole("region", { name: "Review Mail" })).toContainText(
    /Archive.*Asks first.*api\.example\.com.*Camera/,
  );
  await expectAccessible(page, ".oriel-shell-main");
  await button("Install").click();
  await expect(page.getByRole("figure")).toContainText(`Ready ${MARKUP}`);
  await link("Open Mail").click();
  await link("Settings of Mail").click();
  await button("Remove app").click();
  await confirm("Remove app");
  await expect(page.locator("[data-oriel-toast]").last()).toHaveText("Mail was removed");
  await page.goBack();
  await expect(title).toHaveText("App not found");

  await page.goto(`${shell.url}/shell/w/ops/settings/install`);
  await button("Review Roster").click();
  await button("Install").click();
  await link("Open Roster").click();
  const [consent] = await Promise.all([page.waitForEvent("popup"), button("Connect").click()]);
  await consent.getByRole("button", { name: "Allow" }).click();
  await expect(app.getByRole("textbox")).toBeVisible();
  await link("Settings of Roster").click();
  await expect(button("Disconnect from Roster")).toBeVisible();
  await button("Share my sign-in").click();
  await confirm("Share my sign-in");
  await expect(button("Stop sharing")).toBeVisible();

  await signIn(page, shell.url, "bob");
  await page.goto(invitation);
  await button("Join").click();
  await go("Tasks");
  await link("Settings of Tasks").click();
  await expect(page.getByRole("region", { name: "Connection" })).toContainText("Ready");
  await expect(page.locator('[data-oriel-placed="settings"] [data-status="ready"]')).toBeVisible();
  await link("Apps").click();
  await link(/^Roster From/).click();
  await expect(page.getByRole("main")).toContainText("All members use the sign-in of ada.");
  await expect(button(/Stop sharing|Remove app/)).toHaveCount(0);
  await link("Apps").click();
  await expect(page.getByRole("searchbox")).toBeVisible();
  await expect(link("Install an app")).toBeHidden();
  await link("Members").click();
  await expect(page.getByRole("region", { name: "Members" })).toContainText(/ada.*Admin.*bob.*Member/);
  await expect(page.locator(".oriel-shell-page").locator("select, button")).toHaveCount(0);
  await link("General").click();
  await button("Leave workspace").click();
  await expect(button("Delete workspace")).toBeHidden();
  await confirm("Leave workspace");
  await expect(page).toHaveURL(/\/w\/personal$/);
  await page.goBack();
  await expect(page.getByText("Workspace not found")).toBeVisible();

  await signIn(page, shell.url, "ada");
  await page.goto(`${shell.url}/shell/w/ops/settings`);
  await button("Delete workspace").click();
  await field("Type “Operations” to confirm").fill("Operations");
  await confirm("Delete workspace");
  await expect(page).toHaveURL(/\/w\/personal$/);
  await button(/switch workspace/).click();
  await expect(nav).not.toContainText("Operations");
});
