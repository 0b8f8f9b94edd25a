// `npm run test:faults -- [--short] [--seed N] [--kills N] [vitest's arguments]`
import { randomInt } from "node:crypto";
import { withPostgres } from "./postgres.js";
import { prepare } from "./prepare.js";
import { ROOT } from "./run.js";

const args = process.argv.slice(2);
/** Takes an option out of the arguments. @param {string} name @param {number} length */
const take = (name, length) => (args.includes(name) ? args.splice(args.indexOf(name), length).at(-1) : undefined);

/** @param {string} name @param {number} fallback */
function wholeNumber(name, fallback) {
  const value = take(name, 2) ?? String(fallback);
  if (/^\d{1,9}$/.test(value)) return value;
  console.error(`${name} takes a whole number of up to nine digits.`);
  process.exit(1);
}

const isShort = take("--short", 1) !== undefined;
const seed = wholeNumber("--seed", isShort ? 1 : randomInt(1e9));
const kills = wholeNumber("--kills", isShort ? 7 : 100);

prepare();
process.chdir(ROOT);
process.exitCode = await withPostgres(
  [process.execPath, "node_modules/vitest/vitest.mjs", "run", "--config", "faults.config.ts", ...args],
  { ORIEL_FAULTS_SEED: seed, ORIEL_FAULTS_KILLS: kills, ORIEL_FAULTS_SHORT: isShort ? "1" : "" },
);
console.log(`The seed was ${seed}. Add --seed ${seed} to make the same choices again.`);
