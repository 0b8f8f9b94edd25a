import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { ON_POSTGRES } from "../../../../tests/postgres.ts";
import { rowCounts, tablesOf, withDatabase } from "../support/database.ts";
import { startHost } from "../support/host.ts";
import { scratchFile } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

test("a runtime without workspaces loads none of their modules, makes none of their tables and serves none of their routes", async () => {
  const folder = fileURLToPath(new URL("../../src/workspaces/", import.meta.url));
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  for (const file of files) vi.doMock(folder + file, () => Promise.reject(new Error(`${file} was loaded.`)));
  onTestFinished(() => {
    for (const file of files) vi.doUnmock(folder + file);
    vi.resetModules();
  });
  vi.resetModules();

  const afresh = await import("../support/host.ts");
  const database = scratchFile("oriel.db");
  const host = await afresh.startHost({ database });
  await host.client().say("Hello");
  for (const path of ["/workspaces", "/w/personal/threads", "/w/personal/apps", "/mcp/personal", "/invitations/a"]) {
    expect((await host.json(path)).code).toBe("not_found");
  }
  expect(tablesOf(database).join()).not.toContain("workspace");
  await expect(import("../../src/workspaces/index.ts")).rejects.toThrow();
});

test.skipIf(ON_POSTGRES)("a chat's database opens whole with workspaces, and again without them", async () => {
  const database = scratchFile("oriel.db");
  const dump = readFileSync(new URL("../fixtures/schema-001.sql", import.meta.url), "utf8");
  withDatabase(database, (sqlite) => sqlite.exec(dump));
  const contents = async (host: Awaited<ReturnType<typeof startHost>>) => {
    const chat = await host.reopen();
    const view = await host.json(`/views/${chat.activities("mcp-apps")[0].id}`);
    return {
      list: await host.json("/threads"),
      messages: chat.messages,
      result: view.result,
      rows: rowCounts(database),
    };
  };
  const plain = await startHost({ database });
  const before = await contents(plain);
  expect(before.messages).toHaveLength(7);
  await plain.oriel.close();

  const host = await startWorkspaceHost({ database });
  expect(await contents(host)).toEqual(before);
  expect((await host.at("personal").json("/threads")).threads).toEqual([]);
  await host.at("personal").client("inside").say("Hello");
  await host.oriel.close();
  expect(await contents(await startHost({ database }))).toEqual({ ...before, rows: expect.anything() });
});
