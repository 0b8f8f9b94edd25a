import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { InlineConfig, Plugin } from "vite";
import { messageOf, OrielError } from "../errors.ts";
import type { Bundle } from "../views/view.ts";

const SERVER_ONLY =
  /^@oriel\/(app-kit\/(server|actions|connect|build|internal\/(database|http|sign-in))|canvas\/server|runtime)$/;

const BUNDLER_NOISE = /^(\s+at .*|Build failed with .*|\[plugin oriel-view\])\n?|^RolldownError: /gm;

/** How the source is started: by its own code, as a component, as one that reloads, or not at all until it builds. */
export type Start = "itself" | "component" | "reloading" | "waiting";

const STYLES = 'import "@oriel/app-kit/view.css";';
const START_RELOADING = 'import { startReloading } from "@oriel/app-kit/view"; export default startReloading();';

function entryOf(start: Start, source: string, starter: string): string {
  const [file, mount] = [JSON.stringify(source), `import mount from ${JSON.stringify(starter)};`];
  return {
    itself: `import ${file};`,
    component: `import { mountView } from "@oriel/app-kit/view"; ${STYLES} import View from ${file}; mountView(View);`,
    reloading: `${mount} ${STYLES} import View from ${file}; mount(View);`,
    waiting: `${mount} ${STYLES} mount(() => null);`,
  }[start];
}

function viewPlugin(modules: Map<string, string>, onBundle: (bundle: Bundle) => void): Plugin {
  return {
    name: "oriel-view",
    enforce: "pre",
    resolveId(id, importer = "") {
      if (modules.has(id)) return id;
      // A dependency may name a Node module that it never uses in a browser.
      if (importer.includes("/node_modules/") || !(SERVER_ONLY.test(id) || (id.startsWith("node:") && isBuiltin(id))))
        return;
      const advice = "Take the actions with `import type`, which brings no code along.";
      this.error(`${relative(".", importer)} imports ${id}, which is server code, and the view reaches it. ${advice}`);
    },
    load: (id) => modules.get(id),
    generateBundle: {
      order: "post",
      handler(_, files) {
        const bundle = { script: "", style: "" };
        for (const [name, file] of Object.entries(files)) {
          if (file.type === "chunk") bundle.script += file.code;
          else if (name.endsWith(".css")) bundle.style += Buffer.from(file.source).toString();
          else this.error(`The view needs the separate file ${name}, which a host's sandbox cannot load.`);
          delete files[name];
        }
        onBundle(bundle);
      },
    },
  };
}

/** Runs Vite, which writes nothing: each bundle goes to `onBundle`. */
export async function runVite(source: string, start: Start, onBundle: (bundle: Bundle) => void, more: InlineConfig) {
  if (!existsSync(source)) throw new OrielError("build_failed", `There is no file ${resolve(source)}.`);
  // The comment keeps a framework that bundles the server from taking Vite along.
  const vite = await import(/* webpackIgnore: true */ "vite").catch((cause) => {
    throw new OrielError("no_bundler", "Building a view needs Vite: npm install --save-dev vite", { cause });
  });
  const file = vite.normalizePath(resolve(source));
  // They stand beside the source, so that they find the same copies of React and of the kit.
  const [input, starter] = [`${file}.entry.js`, `${file}.reloading.js`];
  const modules = new Map([
    [input, entryOf(start, file, starter)],
    [starter, START_RELOADING],
  ]);
  const config: InlineConfig = {
    configFile: false,
    publicDir: false,
    logLevel: "silent",
    plugins: [viewPlugin(modules, onBundle)],
    resolve: { tsconfigPaths: true },
    // Both are fixed, or they would follow the NODE_ENV of the server that builds.
    define: { "process.env.NODE_ENV": '"production"' },
    oxc: { jsx: { runtime: "automatic", development: false } },
    build: {
      write: false,
      cssCodeSplit: false,
      assetsInlineLimit: () => true,
      reportCompressedSize: false,
      // A classic script, because a module from another origin would need CORS, and a sandbox allows no further chunks.
      rolldownOptions: { input, output: { format: "iife" } },
    },
  };
  const { NODE_ENV } = process.env;
  try {
    return await vite.build(vite.mergeConfig(config, more));
  } finally {
    // Vite sets it for the whole process, which may be the product's server.
    if (NODE_ENV === undefined) delete process.env.NODE_ENV;
  }
}

export function buildFailure(source: string, cause: unknown): OrielError {
  if (OrielError.isInstance(cause)) return cause;
  const reason = stripVTControlCharacters(messageOf(cause)).replace(BUNDLER_NOISE, "");
  return new OrielError("build_failed", `${relative(".", source)} does not build.\n${reason.trim()}`, { cause });
}
