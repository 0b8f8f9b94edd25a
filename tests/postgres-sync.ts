import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { POSTGRES } from "./postgres.ts";

const WORKER = `
  const { address, port, answered } = require("node:worker_threads").workerData;
  const pg = require("pg");
  pg.types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({ connectionString: address, max: 1 }).on("error", () => {});
  port.on("message", async (text) => {
    const last = (results) => [results].flat().map(({ rows, rowCount }) => ({ rows, rowCount })).at(-1);
    port.postMessage(await pool.query(text).then(last, ({ message }) => ({ failure: message })));
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  });`;

const answered = new Int32Array(new SharedArrayBuffer(4));
const { port1: ours, port2: port } = new MessageChannel();
let worker: Worker | undefined;

/** Runs statements and gives the last one's result at once, as SQLite's driver does, so one test can serve both. */
export function runNow(statements: string): { rows: unknown[]; rowCount: number } {
  const workerData = { address: POSTGRES, port, answered };
  worker ??= new Worker(WORKER, { eval: true, execArgv: [], workerData, transferList: [port] });
  worker.unref();
  Atomics.store(answered, 0, 0);
  ours.postMessage(statements);
  Atomics.wait(answered, 0, 0, 30_000);
  const answer = receiveMessageOnPort(ours)?.message ?? { failure: "PostgreSQL did not answer." };
  if (answer.failure) throw new Error(answer.failure);
  return answer;
}
