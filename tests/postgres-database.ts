import { randomUUID } from "node:crypto";
import { POSTGRES, run } from "./postgres.ts";

/** Gives a run a database of its own, so that no schema outlives it. */
export default async function setup() {
  const url = new URL(POSTGRES);
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await run(`create database ${name}`);
  url.pathname = name;
  process.env.ORIEL_TEST_POSTGRES = url.href;
  return () => run(`drop database ${name} with (force)`);
}
