import { parseInput } from "@oriel/app-kit/internal";
import { serverConfigSchema } from "../partners/config/server-config.ts";
import { checkApps } from "./check-apps.ts";
import { checkConnection, failureOf } from "./check-connection.ts";
import { checkSignIn } from "./check-sign-in.ts";
import { checkSize } from "./check-size.ts";
import { checkSchemas, checkTools } from "./check-tools.ts";
import { printable } from "./printable.ts";
import { type Report, STAGES, type Stage, skipped, stage } from "./report.ts";
import { type Endpoint, Visit } from "./visit.ts";

const GRACE_MS = 200;

/** The stages from "tools" on, as far as the visit has come. */
async function checkOffer(visit: Visit, timeLeft: () => number): Promise<Stage[]> {
  const { connection, endpoint, greeting, failure, challenge } = visit;
  if (failure) {
    if (!greeting || challenge) return [];
    const fix = "Make tools/list answer promptly with { tools: [...] }. The server's log should say what goes wrong.";
    return [stage("tools", "Not listed", [failureOf(visit, "list_failed", "tools/list failed", fix)])];
  }
  const { stages, apps } = await checkApps(connection.client, connection.tools, timeLeft);
  return [checkTools(connection, endpoint), checkSchemas(connection), ...stages, checkSize(connection.tools, apps)];
}

/**
 * Checks a server with the code that the chat runs on, and calls none of its tools. It throws only for an endpoint that
 * is malformed: whatever is wrong with the server is in the report.
 */
export async function checkServer(endpoint: Endpoint, { timeoutMs = 30_000 } = {}): Promise<Report> {
  parseInput(serverConfigSchema, endpoint, { code: "invalid_option", subject: "server" });
  const began = performance.now();
  const signal = AbortSignal.timeout(timeoutMs);
  const timeLeft = () => Math.max(1, began + timeoutMs - performance.now());
  const visit = new Visit(endpoint);
  const done: Stage[] = [];
  // A request's own limit names the cause better, but a list of many pages has one for each page.
  const backstop = setTimeout(() => void visit.connection.close(), timeoutMs + GRACE_MS);
  try {
    await visit.open(signal);
    done.push(checkConnection(visit), ...(await checkOffer(visit, timeLeft)));
    // Last, because a server may ask for a sign-in only when an app is read.
    done.push(await checkSignIn(visit, signal));
  } finally {
    clearTimeout(backstop);
    await visit.connection.close();
  }

  const reason = visit.challenge ? "Needs a sign-in" : "Not reached";
  const stages = STAGES.map((name) => done.find((one) => one.name === name) ?? skipped(name, reason));
  const count = (level: string) => done.flatMap(({ findings }) => findings).filter((one) => one.level === level).length;
  const target = "url" in endpoint ? endpoint.url.replace(/[?#].*/s, "") : endpoint.command;
  const durationMs = Math.round(performance.now() - began);
  return printable(
    { target, faults: count("fault"), warnings: count("warning"), durationMs, stages },
    endpoint,
    visit.connection.secrets,
  );
}
