import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { labServers } from "./lab-servers.ts";

function file(text: string) {
  const folder = mkdtempSync(join(tmpdir(), "oriel-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "mcp.json"), text);
  return join(folder, "mcp.json");
}

test("files and addresses add up, and a clash or a bad file is named", () => {
  const notes = file('{ "mcpServers": { "notes": { "command": "notes-server" } } }');
  const url = "http://localhost:1/mcp";
  expect(labServers({ shop: url }, [notes])).toMatchObject({ shop: { url }, notes: { command: "notes-server" } });
  expect(() => labServers({ notes: url }, [notes])).toThrow(`Both --server and ${notes} have a server "notes".`);
  expect(() => labServers({}, [file("{\n  oops")])).toThrow(/Invalid JSON in .*mcp\.json, line 2/);
  expect(() => labServers({}, [`${notes}5`])).toThrow("there is no such file");
});
