import type { KnipConfig } from "knip";
import root from "./package.json" with { type: "json" };

// An `entry` is a file that nothing imports: a bundler, a compiler or a new process is given its path.
export default {
  // Tests use these programs of the system.
  ignoreBinaries: ["pg_dump", "prlimit"],
  // Only app-kit's entry points for React and for builds import these, so they are rightly optional.
  exclude: ["optionalPeerDependencies"],
  workspaces: {
    ".": {
      entry: [
        "postgres.config.ts",
        "examples/shopping/basket.tsx",
        "tests/**/{main,page}.{ts,tsx}",
        "tests/browser/support/probe-app.ts",
        "tests/docs/{context,option-types}.ts",
        "tests/faults/**/*-main.js",
        "tests/{in-place-of-sqlite,postgres-database}.ts",
      ],
      // They are projects of their own, with their own dependencies.
      ignore: ["examples/{next,vite-express}/**"],
      vitest: { config: ["{vitest,faults,packages}.config.ts"] },
      playwright: { config: ["playwright.config.ts", "tests/faults/input/playwright.config.ts"] },
      // An install from git reads only the root's dependencies, so they repeat the packages'. The last two run as programs.
      ignoreDependencies: [...Object.keys(root.dependencies), "publint", "@arethetypeswrong/cli"],
    },
    lab: {
      entry: [
        "{bench,conformance}/src/**/main.{ts,tsx}",
        "bench/src/services/{canvas,echo-app,live-board,shell,stock}.ts",
        "conformance/src/{client,loopback}.ts",
        "src/partners/turnaround/app/board.tsx",
      ],
    },
    "packages/app-kit": { entry: ["src/connect/page/{wizard,secret-form}.ts", "test/hooks.types.ts"] },
    // The builds of this package and of the runtime name Preact in an alias.
    "packages/canvas": { entry: ["src/viewer/main.ts"], ignoreDependencies: ["preact"] },
    "packages/cli": {
      entry: ["src/bridge/view/bridge-view.tsx", "src/serve/page/main.tsx", "test/project/cart-server.mjs"],
    },
    "packages/runtime": {
      entry: [
        "src/workspaces/built-in/views/*/{conversations,files,schedules}.tsx",
        "test/support/{killed-host,stdio-asking}.ts",
      ],
      // Tests of a whole product add the canvas, on which the package must not depend.
      ignoreDependencies: ["preact", "@oriel/canvas"],
    },
  },
} satisfies KnipConfig;
