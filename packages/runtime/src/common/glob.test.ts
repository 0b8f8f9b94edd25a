import { expect, test } from "vitest";
import { matchesAny } from "./glob.ts";

test("a glob treats a name as plain text", () => {
  const names = ["delete", "delete_all", "delete/all", "delete.all", ".delete", "undelete"];
  expect(names.filter(matchesAny(["delete*"]))).toEqual(names.slice(0, 4));
  expect(names.filter(matchesAny(["*"]))).toEqual(names);
  expect(names.filter(matchesAny(["delete.all", "!delete"]))).toEqual(["delete.all"]);
  expect(names.filter(matchesAny([]))).toEqual([]);
});
