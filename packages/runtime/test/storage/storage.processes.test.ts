import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { newSchema, POSTGRES, run } from "../../../../tests/postgres.ts";
import { Vault } from "../../src/sign-in/vault.ts";
import { openBuiltIn } from "../support/built-in-app.ts";
import { begin, hostOf, oauthPartner, signIn } from "../support/oauth-partner.ts";
import { scratchFile } from "../support/serve.ts";
import { startWorkspaceHost } from "../support/workspace-host.ts";

async function emptySchema() {
  const schema = await newSchema();
  onTestFinished(schema.drop);
  return schema;
}

/** What starts from here on has a working directory, and so a key file, of its own. */
function newMachine() {
  const folder = scratchFile("");
  vi.spyOn(process, "cwd").mockReturnValue(folder);
  return join(folder, "data/oriel.key");
}

describe.skipIf(!POSTGRES)("two processes", () => {
  test("keep to quotas, leave a workspace an admin, and lose no edit of a task", async () => {
    const schema = await emptySchema();
    const keyFile = newMachine();
    const workspaces = { fileQuotaMib: 1, schedules: { maxTasks: 2 } };
    const hosts = await Promise.all(
      ["a", "b"].map((name) => startWorkspaceHost({ database: schema.address(name), workspaces })),
    );
    await hosts[0].createWorkspace();
    // Writes are slow, so that every request has read before the first has written.
    await run(`set search_path = ${schema.name};
      create function slow() returns trigger language plpgsql as 'begin perform pg_sleep(0.1); return new; end';
      ${["files", "schedules", "schedule_runs", "members"]
        .map((it) => `create trigger slow before insert or update on oriel_${it} for each row execute function slow();`)
        .join("")}`);
    const race = (work: (n: number) => Promise<any>, length = 6) =>
      Promise.all(Array.from({ length }, (_, n) => work(n).catch(() => undefined)));

    const body = randomBytes(400_000);
    const uploads = await race((n) =>
      fetch(`${hosts[n % 2].origin}/api/oriel/w/ops/files?name=f`, {
        method: "POST",
        headers: { "x-user": "ann" },
        body,
      }),
    );
    expect(uploads.filter(({ status }) => status === 413)).toHaveLength(4);

    const apps = await Promise.all(hosts.map((host) => openBuiltIn(host.at("ops"), "schedules")));
    const task = { name: "Old", prompt: "Old", cron: "0 9 1 1 *", timeZone: "UTC" };
    const created = (await race((n) => apps[n % 2]("create_own_task", task))).filter(Boolean);
    expect(created).toHaveLength(2);
    const { id } = created[0];
    await Promise.all([
      apps[0]("change_own_task", { id, name: "New" }),
      apps[1]("change_own_task", { id, prompt: "New" }),
    ]);
    expect(await apps[0]("get_task", { id })).toMatchObject({ name: "New", prompt: "New" });

    await hosts[0].at("ops").request("/members/bob", { method: "PUT", body: { role: "admin" } });
    const leave = (n: number, user = ["ann", "bob"][n]) =>
      hosts[n].at("ops").request(`/members/${user}`, { user, method: "DELETE" });
    expect((await race(leave, 2)).map(({ status }) => status).sort()).toEqual([204, 409]);
    expect(existsSync(keyFile)).toBe(false);
  });

  test("with no key set refuse each other's key file, until both are given the first", async () => {
    const schema = await emptySchema();
    const partner = await oauthPartner({ listsForAnybody: true });
    const start = (name: string, encryptionKey?: string) =>
      hostOf(partner, { database: schema.address(name), encryptionKey });
    const keyFile = newMachine();
    const first = await start("a");
    newMachine();
    const second = await start("b");
    await first.whoami();
    await signIn(first);
    expect(first.logs.join()).toContain("set ORIEL_ENCRYPTION_KEY to the text of that file");

    expect((await begin(second, "bob")).message).toContain("does not have the key");
    expect(await second.json("/servers")).toMatchObject({ code: "wrong_encryption_key" });
    await expect(start("c")).rejects.toThrow("Give every process the same `encryptionKey`");
    await expect(start("c", "x".repeat(32))).rejects.toMatchObject({ code: "wrong_encryption_key" });
    expect(await (await start("c", readFileSync(keyFile, "utf8").trim())).whoami()).toBe("ann@crm");

    await run(`delete from ${schema.name}.oriel_key`);
    const afterLoss = await start("d", "x".repeat(32));
    await afterLoss.whoami();
    await signIn(afterLoss);
    expect(await afterLoss.whoami()).toBe("ann@crm");
  });

  test("read what is no credential without a key, and hide it once one is set", () => {
    const vault = (encryptionKey?: string) => {
      newMachine();
      return new Vault({ database: POSTGRES, encryptionKey, logger: console }).common;
    };
    const [open, hidden] = [vault().seal("label", 1), vault("x".repeat(32)).seal("label", 2)];
    const read = (reader: Vault["common"]) => [open, hidden].map((sealed) => reader.open("label", sealed));
    expect([read(vault()), read(vault("x".repeat(32)))]).toEqual([
      [1, undefined],
      [1, 2],
    ]);
  });
});
