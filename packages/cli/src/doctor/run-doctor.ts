import { checkServer } from "@oriel/runtime/doctor";
import { EXIT } from "../exit-status.ts";
import { whileShowing } from "../status-line.ts";
import { formatReport } from "./format-report.ts";
import { endpointOf } from "./target.ts";

export interface DoctorFlags {
  header?: string[];
  env?: string[];
  /** In seconds. */
  timeout: number;
  json?: boolean;
  strict?: boolean;
}

const MAX_COLUMNS = 110;

export async function runDoctor(words: string[], flags: DoctorFlags): Promise<void> {
  const checking = checkServer(endpointOf(words, flags), { timeoutMs: Math.round(flags.timeout * 1000) });
  const report = await whileShowing(`Checking the server, for up to ${flags.timeout} s…`, checking);
  const columns = Math.min(process.stdout.columns || MAX_COLUMNS, MAX_COLUMNS);
  console.log(flags.json ? JSON.stringify(report, null, 2) : formatReport(report, columns));
  process.exitCode = report.faults > 0 || (flags.strict && report.warnings > 0) ? EXIT.failed : 0;
}
