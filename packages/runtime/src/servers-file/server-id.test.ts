import fc from "fast-check";
import { expect, test } from "vitest";
import { serverIdSchema } from "../partners/config/server-config.ts";
import { serverIdFor } from "./server-id.ts";

test.each([
  ["my_server", "my_server"],
  ["Café Orders", "Cafe-Orders"],
  ["@acme/files", "acme-files"],
  ["1password", "mcp-1password"],
  ["日本語", /^mcp-[\da-f]{6}$/],
  ["github.com/modelcontextprotocol/servers/tree/main/src/git", /tree-main-src-git-[\da-f]{6}$/],
])("%s gets a readable id", (name, id) => {
  expect(serverIdFor(name)).toEqual(typeof id === "string" ? id : expect.stringMatching(id));
});

test("any name gets a valid id, which is its own id", () => {
  const names = fc.oneof(fc.string({ maxLength: 80, size: "max" }), fc.string({ unit: "binary" }));
  const holds = (name: string) => {
    const id = serverIdFor(name);
    return serverIdSchema.safeParse(id).success && serverIdFor(id) === id;
  };
  fc.assert(fc.property(names, holds), { seed: 1, numRuns: 1000 });
});
