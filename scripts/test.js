import { prepare } from "./prepare.js";
import { run } from "./run.js";

prepare();
run("npm run --silent lint");
run("npx tsc -b");
run('npx vitest run --exclude "**/*.processes.test.ts"');

const { chromiumProblem } = await import("@oriel/cli/chromium");
const problem = chromiumProblem();
if (problem) {
  console.error(problem);
  // Playwright's own browser would not be used in place of the one that the setting names.
  if (process.env.ORIEL_CHROMIUM) process.exit(1);
  console.error("Trying Playwright's download…");
  run("npx playwright install chromium");
}
run("npx playwright test");
