import fc from "fast-check";
import { expect, test } from "vitest";
import { inward, outward } from "./addresses.ts";

test("an address comes back as it went out", () => {
  const holds = (serverId: string, rest: string) =>
    void expect(inward(outward(serverId, `ui://${rest}`))).toEqual({ serverId, uri: `ui://${rest}` });
  fc.assert(fc.property(fc.stringMatching(/^[a-zA-Z][\w-]{0,9}$/), fc.string({ unit: "binary-ascii" }), holds), {
    seed: 7,
  });
});
