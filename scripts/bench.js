import { prepare } from "./prepare.js";
import { run } from "./run.js";

prepare();
run("npx tsc -b lab/bench", { toStderr: true });
await import(new URL("../lab/bench/dist/main.js", import.meta.url).href);
