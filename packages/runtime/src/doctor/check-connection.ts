import { networkReason } from "../common/network-reason.ts";
import { describeFailure } from "../partners/failure.ts";
import { type Finding, fault, note, type Stage, stage } from "./report.ts";
import type { Visit } from "./visit.ts";

/** How long a first turn waits for a server. */
const SLOW_MS = 2000;
const STDERR_LINES = 10;

const FIXES_BY_REASON: Array<[RegExp, string]> = [
  [/refused/, "Start the server, and check the port. One that listens only on ::1 is not at 127.0.0.1."],
  [/host name/, "Check the spelling of the host name, and this machine's DNS."],
  [
    /certificate/,
    "Check that the port speaks https, with a valid certificate for this name. For a private authority, set NODE_EXTRA_CA_CERTS.",
  ],
  [
    /command was not found/,
    "Give a program that is on PATH, or its full path. Do not quote it together with its arguments.",
  ],
  [/command may not/, "Make the file executable, or name its interpreter first, as in: node server.js"],
];

const FIXES_BY_STATUS: Array<[RegExp, string]> = [
  [/^3/, "Give the address that it redirects to."],
  [/^40[45]/, "Check the path. Most servers answer at /mcp, and older ones at /sse."],
  [
    /^403/,
    "If it needs a key, pass it with --header. Otherwise a firewall, or the server's list of allowed hosts, is in the way.",
  ],
  [/^429/, "Wait, or have the server's rate limit raised."],
  [/^5/, "See the log of the server, or of the proxy in front of it."],
];

function fixFor({ endpoint, answer, failure, connection }: Visit): string {
  const reason = networkReason(failure?.error) ?? "";
  const known =
    FIXES_BY_REASON.find(([sign]) => sign.test(reason)) ??
    FIXES_BY_STATUS.find(([sign]) => sign.test(String(answer?.status)));
  if (known) return known[1];
  if ("command" in endpoint) {
    return [
      ...(connection.stderr ? ["Its output may name the cause."] : []),
      "The command must keep running and speak MCP on stdin and stdout, for which many servers need a flag such as --stdio.",
      "It gets only PATH and HOME from your shell, so name other variables with --env.",
    ].join(" ");
  }
  if (failure?.isLate)
    return "Check that the server is not stuck and that no proxy holds its answer back, or raise --timeout.";
  if (answer?.headers.get("content-type")?.includes("html")) {
    return "This address serves a web page. Give the MCP endpoint, which usually ends in /mcp.";
  }
  return "Check that this is the server's MCP endpoint, and see its log.";
}

/** The last lines that a process wrote before it failed, less the frames of a stack trace. */
function lastWords({ connection }: Visit): string[] {
  const lines = connection.stderr.split(/\r?\n/).filter((line) => !/^\s*(at |$)/.test(line));
  return lines.slice(-STDERR_LINES).map((line) => `stderr: ${line}`);
}

/** The fault of a visit that did not open. `what` is the step that failed. */
export function failureOf(visit: Visit, code: string, what: string, fix = fixFor(visit)): Finding {
  const reason = visit.failure?.isLate ? "it did not answer in time" : describeFailure(visit.failure?.error);
  const location = visit.answer?.headers.get("location")?.replace(/[?#].*/s, "");
  const details = [...lastWords(visit), ...(location ? [`It redirects to ${location}`] : [])];
  return fault(code, `${what}: ${reason.replace(/\.$/, "")}.`, fix, details);
}

export function checkConnection(visit: Visit): Stage {
  const { greeting, challenge, endpoint, openMs, connection } = visit;
  if (!greeting) {
    return challenge
      ? stage("connection", "The server answers, and asks for a sign-in")
      : stage("connection", "Not connected", [failureOf(visit, "no_connection", "The server cannot be used")]);
  }
  const { name = "A server with no name", version = "", protocol } = greeting;
  const over =
    "command" in endpoint ? "stdio" : connection.dialect === "sse" ? "the deprecated HTTP+SSE" : "Streamable HTTP";
  const slow = `It took ${(openMs / 1000).toFixed(1)} s to connect and list its tools. A turn waits at most 2 s for a server's first contact.`;
  const findings = !visit.failure && openMs > SLOW_MS ? [note("slow_start", slow)] : [];
  return stage("connection", `${`${name} ${version}`.trim()}, over ${over}, protocol ${protocol}`, findings);
}
