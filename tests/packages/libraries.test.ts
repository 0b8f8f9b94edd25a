import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../../scripts/run.js";
import { folderOf, manifestOf } from "../../scripts/stage.js";
import { createProject, type Project } from "./project.ts";

async function projectWith(packages: string[]) {
  const project = await createProject({ packages, also: ["react", "react-dom", "@types/react", "@types/node"] });
  onTestFinished(() => project.remove());
  return project;
}

/** Loads every entry point in Node, and compiles against it with only what the install brought. */
async function expectEntriesToWork(project: Project, packages: string[]) {
  // app-kit's /build is the one entry that needs Vite, an optional peer.
  const entries = packages.flatMap((name) =>
    Object.keys(manifestOf(folderOf(name)).exports)
      .filter((entry) => !entry.endsWith(".css") && entry !== "./build")
      .map((entry) => `@oriel/${name}${entry.slice(1)}`),
  );
  const source = entries.map((entry, index) => `export * as entry${index} from "${entry}";\n`).join("");
  await project.write({ "entries.js": source, "entries.ts": source });
  await project.run("node", ["entries.js"]);

  const options = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--listFiles", "entries.ts"];
  const output = await project.run(join(ROOT, "node_modules/.bin/tsc"), options).catch((error) => error.message);
  expect(output).toContain(`node_modules/@oriel/${packages[0]}/dist/index.d.ts`);
  // Some dependencies' own declarations have errors, which a project's skipLibCheck hides.
  expect(output.match(/^(entries|node_modules\/@oriel\/[\w-]+\/dist).*error.*/gm)).toBeNull();
}

test("the chat's packages install and load without the repository's overrides", async () => {
  const packages = ["runtime", "react", "app-kit"];
  await expectEntriesToWork(await projectWith(packages), packages);
});

test("a canvas installs without CopilotKit, and answers a query", async () => {
  const packages = ["canvas", "app-kit"];
  const project = await projectWith(packages);
  const installed = readdirSync(join(project.path, "node_modules"));
  expect(installed.filter((name) => ["@copilotkit", "@scarf"].includes(name))).toEqual([]);
  expect(existsSync(join(project.path, "node_modules/@oriel/runtime"))).toBe(false);
  await expectEntriesToWork(project, packages);

  await project.write({
    "sales.csv": "region,amount\nNorth,5\nSouth,7\n",
    "serve.js": `
      import { createCanvasServer } from "@oriel/canvas/server";
      const user = { id: "ada", name: "Ada" };
      const canvas = await createCanvasServer({ identify: () => user, datasets: { sales: { file: "sales.csv" } } });
      console.log(JSON.stringify(await canvas.as(user).canvas_describe_data({ dataset: "sales" })));
      await canvas.close();`,
  });
  expect(await project.run("node", ["serve.js"])).toContain("North");
});
