// `node scripts/postgres.js COMMAND…` runs a command with ORIEL_TEST_POSTGRES set, to a cluster of its own if need be.
import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

const execute = promisify(execFile);
const DEBIAN = "/usr/lib/postgresql";

export function findPrograms() {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [...versions.map((name) => join(DEBIAN, name, "bin")), ...(process.env.PATH ?? "").split(delimiter)];
  const found = folders.find((folder) => existsSync(join(folder, "initdb")));
  if (found) return found;
  throw new Error("These tests need PostgreSQL 15 or later. Install it, and put the folder of its initdb on PATH.");
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

/** Starts a cluster on loopback, in a temporary folder. */
export async function startPostgres() {
  const programs = findPrograms();
  const folder = mkdtempSync(join(tmpdir(), "oriel-postgres-"));
  const password = randomUUID();
  writeFileSync(join(folder, "password"), password);
  // PostgreSQL refuses to run as root.
  const asOwner = process.getuid?.() === 0 ? ["runuser", "-u", "postgres", "--"] : [];
  if (asOwner.length > 0) await execute("chown", ["-R", "postgres", folder]);

  /** @param {string} program @param {string[]} args */
  async function call(program, ...args) {
    const [command = "", ...rest] = [...asOwner, join(programs, program), "-D", "data", ...args];
    await execute(command, rest, { cwd: folder });
  }

  // A language's collation, as in production, so that the tests notice text that is not sorted by its bytes.
  const locale = ["-E", "UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"];
  await call("initdb", "-U", "postgres", "-A", "scram-sha-256", "--pwfile=password", "--no-sync", ...locale);
  const port = await freePort();
  const start = () => call("pg_ctl", "-l", "log", "-w", "-o", `-h 127.0.0.1 -p ${port} -k '' -F -N 300`, "start");
  /** @param {"fast" | "immediate"} mode `immediate` is a crash. */
  const stop = (mode = "fast") => call("pg_ctl", "-m", mode, "stop");
  await start();
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    start,
    stop,
    async remove() {
      if (existsSync(join(folder, "data/postmaster.pid"))) await stop("immediate");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/**
 * Runs a program with ORIEL_TEST_POSTGRES set, and gives its exit code.
 * @param {string[]} commandLine
 * @param {Record<string, string>} [env]
 */
export async function withPostgres([command = "", ...args], env) {
  const given = process.env.ORIEL_TEST_POSTGRES;
  const cluster = given
    ? undefined
    : await startPostgres().catch((error) => {
        console.error(error.message);
        process.exit(1);
      });
  try {
    const child = spawn(command, args, {
      stdio: "inherit",
      env: { ...process.env, ...env, ORIEL_TEST_POSTGRES: cluster?.url ?? given },
    });
    // The cluster would outlive a process that a signal ended.
    for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
      process.on(signal, () => child.kill(signal));
    }
    const [code] = await once(child, "exit");
    return code ?? 1;
  } finally {
    await cluster?.remove();
  }
}

if (realpathSync(process.argv[1] ?? ".") === import.meta.filename) {
  process.exitCode = await withPostgres(process.argv.slice(2));
}
