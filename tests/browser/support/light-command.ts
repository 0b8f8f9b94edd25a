import { fileURLToPath } from "node:url";

/** Node's arguments for an `oriel` command that fails if it loads a module that `only` does not match. */
export function lightCommand(word: string, { only = /^(?!.*(copilotkit|@oriel\/(lab$|runtime)))/ } = {}): string[] {
  const hook = `export function resolve(name, context, next) {
    if (!${only}.test(name)) throw new Error("The command loaded " + name);
    return next(name, context);
  }`;
  const main = `(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { main } = await import(${JSON.stringify(import.meta.resolve("@oriel/cli"))});
    process.argv.splice(1, 0, ${JSON.stringify(fileURLToPath(new URL("../../../scripts/oriel.js", import.meta.url)))});
    await main(process.argv);`;
  return ["--input-type=module", "-e", main, "--", word];
}
