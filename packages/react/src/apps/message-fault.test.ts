import { expect, test } from "vitest";
import { faultOf } from "./message-fault.ts";

const faultWith = (value: unknown) => faultOf({ params: { value } as object });

test("a message that is small to post and endless to read is refused with the cause", () => {
  const cycle: unknown[] = [];
  cycle.push(cycle);
  expect(faultWith(cycle)).toContain("deeper than 100");
  expect(faultWith(new Array(2 ** 32 - 1))).toContain("values");
  expect(faultWith(Array.from({ length: 60 }).reduce((inner) => [inner, inner], 1))).toContain("values");
  expect(faultWith(Array(200).fill("x".repeat(1e6)))).toContain("characters");
  expect(faultOf({ params: [] as object })).toContain("needs an object");
  expect(faultWith([new Blob(["a"]), Array(50_000).fill("row")])).toBeUndefined();
  expect(faultOf({ params: { _meta: { progressToken: [] } } })).toContain("progressToken");
  expect(faultOf({})).toBeUndefined();
});
