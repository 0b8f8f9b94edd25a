import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, inject } from "vitest";
import { ROOT } from "../../scripts/run.js";
import { folderOf, manifestOf } from "../../scripts/stage.js";

type Env = Record<string, string>;

const NOT_COPIED = /^(node_modules|dist|vendor|data|\.next|package-lock\.json)$/;

/** A user's shell: nothing of the checkout, of the npm script or of Vitest. */
function userEnv(more?: Env) {
  const kept = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle)_.*|npm_config_local_prefix|INIT_CWD|NODE_(ENV|PATH)|VITEST.*|TEST)$/.test(name),
  );
  const path = process.env.PATH!.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const quiet = { COPILOTKIT_TELEMETRY_DISABLED: "true", DO_NOT_TRACK: "1", NEXT_TELEMETRY_DISABLED: "1" };
  const npm = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter), ...quiet, ...npm, ...more };
}

export const tarballOf = (name: string) =>
  join(inject("packed"), `oriel-${name}-${manifestOf(folderOf(name)).version}.tgz`);

/** A user's folder, outside the checkout. */
export class Project {
  readonly #running = new Set<ChildProcess>();

  constructor(readonly path: string) {}

  async write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(this.path, name)), { recursive: true });
      await writeFile(join(this.path, name), text);
    }
  }

  #spawn(command: string, args: string[], env?: Env) {
    // A group of its own, because npm does not pass a kill on to the server that it started.
    const child = spawn(command, args, { cwd: this.path, env: userEnv(env), detached: true, stdio: "pipe" });
    child.stdin.end();
    this.#running.add(child);
    child.on("close", () => this.#running.delete(child));
    const text = { stdout: "", all: "" };
    child.stdout.setEncoding("utf8").on("data", (chunk) => {
      text.stdout += chunk;
      text.all += chunk;
    });
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      text.all += chunk;
    });
    const ended = (code: unknown) => new Error(`${command} ${args.join(" ")} ended with ${code}:\n${text.all}`);
    return { child, text, ended };
  }

  /** Runs a program to its end, and gives its stdout. */
  async run(command: string, args: string[], env?: Env): Promise<string> {
    const { child, text, ended } = this.#spawn(command, args, env);
    const [code] = await once(child, "close");
    if (code !== 0) throw ended(code);
    return stripVTControlCharacters(text.stdout);
  }

  /** Starts a server, which runs until `remove`, and gives the part of its output that `ready` matched. */
  start(command: string, args: string[], { ready, env }: { ready: RegExp; env?: Env }): Promise<string> {
    const { child, text, ended } = this.#spawn(command, args, env);
    return new Promise((resolve, reject) => {
      child.on("error", reject).on("close", (code) => reject(ended(code)));
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", () => {
          const match = ready.exec(stripVTControlCharacters(text.all));
          if (match) resolve(match[0]);
        });
      }
    });
  }

  /** `npm install`, which must not ask a registry about Oriel's scope. */
  async install(...specs: string[]) {
    const asked: unknown[] = [];
    const registry = createServer((request, response) => {
      asked.push(request.url);
      response.writeHead(404).end();
    }).listen(0, "127.0.0.1");
    await once(registry, "listening");
    const url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
    try {
      await this.run("npm", ["install", ...specs], { "npm_config_@oriel:registry": url });
    } finally {
      registry.close();
    }
    expect(asked, "what npm looked for in a registry").toEqual([]);
  }

  async remove() {
    for (const child of this.#running) {
      process.kill(-child.pid!, "SIGKILL");
      await once(child, "close");
    }
    await rm(this.path, { recursive: true, force: true });
  }
}

interface ProjectOptions {
  /** A folder of the repository to start from. Without one, the project has only a package.json. */
  from?: string;
  /** The packed packages to install, without their scope. */
  packages?: string[];
  /** Anything else for `npm install`. */
  also?: string[];
}

/** Makes a project in a temporary folder, and installs there as docs/install.md says. */
export async function createProject({ from, packages = [], also = [] }: ProjectOptions): Promise<Project> {
  const project = new Project(await realpath(await mkdtemp(join(tmpdir(), "oriel-project-"))));
  try {
    const filter = (path: string) => !NOT_COPIED.test(basename(path));
    if (from) await cp(join(ROOT, from), project.path, { recursive: true, filter });
    else await project.write({ "package.json": JSON.stringify({ private: true, type: "module" }) });
    await cp(inject("packed"), join(project.path, "vendor"), { recursive: true });
    await project.install(...packages.map((name) => `./vendor/${basename(tarballOf(name))}`), ...also);
    return project;
  } catch (error) {
    await project.remove();
    throw error;
  }
}
