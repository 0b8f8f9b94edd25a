import fc from "fast-check";
import { expect, test } from "vitest";
import { readTool } from "./partner-tool.ts";
import { createPolicy } from "./policy.ts";

const tool = (name: string, annotations?: object, visibility?: string[]) =>
  readTool({ name, inputSchema: { type: "object" }, annotations, _meta: { ui: { visibility } } });
const policy = (config: object) => createPolicy({ url: "http://127.0.0.1/mcp", ...config });

test.each([
  [undefined, "ask", "allow"],
  [{ readOnlyHint: false }, "ask", "allow"],
  [{ readOnlyHint: true }, "allow", "allow"],
  [{ destructiveHint: false }, "allow", "allow"],
  [{ destructiveHint: true }, "ask", "ask"],
  [{ destructiveHint: true, readOnlyHint: true }, "allow", "allow"],
])("with the annotations %j the model gets %s and an app %s", (annotations, model, app) => {
  const subject = tool("pay", annotations);
  expect([policy({})(subject, "model"), policy({})(subject, "app")]).toEqual([model, app]);
  expect(policy({ trust: true })(subject, "model")).toBe("allow");
});

test("an exact name beats every glob, the strictest glob beats the rest, and any rule beats trust", () => {
  const decide = policy({ trust: true, approval: { "*": "allow", "pay_*": "ask", "*_all": "deny", pay_all: "allow" } });
  const verdicts = ["list", "pay_one", "pay_you_all", "pay_all", "constructor"].map((name) =>
    decide(tool(name), "model"),
  );
  expect(verdicts).toEqual(["allow", "ask", { refusal: "this product has turned it off" }, "allow", "allow"]);
});

test("a glob that asks spares an app's own tools, but one that denies does not", () => {
  const inner = tool("poll", undefined, ["app"]);
  expect(policy({ approval: { "*": "ask" } })(inner, "app")).toBe("allow");
  expect(policy({ approval: { poll: "ask" } })(inner, "app")).toBe("ask");
  expect(policy({ approval: { "*": "deny" } })(inner, "app")).toHaveProperty("refusal");
});

test("the order of the rules never matters, and none opens a tool that its server hides", () => {
  const rules = fc.uniqueArray(
    fc.tuple(fc.constantFrom("*", "a*", "*b", "ab"), fc.constantFrom("allow", "ask", "deny")),
    {
      selector: ([pattern]) => pattern,
    },
  );
  const property = fc.property(rules, fc.constantFrom("ab", "ac", "cb", "c"), fc.boolean(), (entries, name, trust) => {
    const [one, other] = [entries, entries.toReversed()].map((order) =>
      policy({ trust, approval: Object.fromEntries(order) }),
    );
    expect(one!(tool(name), "model")).toEqual(other!(tool(name), "model"));
    expect(one!(tool(name, undefined, ["app"]), "model")).toHaveProperty("refusal");
  });
  fc.assert(property, { seed: 5 });
});
