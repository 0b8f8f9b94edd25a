import { expect, test } from "vitest";
import { stateOf } from "./state.ts";

test("an address for the state is shown and refused without its password", () => {
  const address = "postgres://me:hunter2@db.example/shop?password=hunter2";
  expect(stateOf(address, "/usual")).toEqual({
    folder: "/usual",
    postgres: address,
    shown: "postgres://me:PASSWORD@db.example/shop?password=PASSWORD",
  });
  for (const wrong of ["mysql://me:hunter2@db.example/shop", "postgres://me:12#hunter2@db.example/shop"]) {
    expect(() => stateOf(wrong, "/usual")).toThrow(/^--state takes a folder(?!.*hunter2)/);
  }
});
