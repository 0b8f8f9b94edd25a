import { clipped } from "@oriel/app-kit/internal/untrusted";
import type { Secrets } from "../partners/transports/secrets.ts";
import type { Report } from "./report.ts";
import type { Endpoint } from "./visit.ts";

const MAX_LENGTH = 1000;
const MAX_DETAILS = 200;
/** A value such as "1" is no secret, and hiding it would garble every count. */
const SHORTEST_VALUE = 4;

/** Controls move a terminal's cursor or forge a line, and format characters reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const escaped = (character: string) => (/\s/.test(character) ? " " : `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** Any text in a report may quote the server. This gives each as one plain line, without what we gave that server. */
export function printable(report: Report, endpoint: Endpoint, secrets: Secrets): Report {
  const values = Object.values(("url" in endpoint ? endpoint.headers : endpoint.env) ?? {})
    .flatMap((value) => [value, value.replace(/^(bearer|basic)\s+/i, "")])
    .filter(({ length }) => length >= SHORTEST_VALUE)
    .sort((a, b) => b.length - a.length);
  const plain = (text: string) =>
    clipped(secrets.hide(text, { isError: true }), MAX_LENGTH).replace(UNPRINTABLE, escaped);
  // Stricter than the runtime, which lets short values through. Our own advice is spared, since "true" is such a value.
  const quoting = (text: string) => plain(values.reduce((safe, value) => safe.replaceAll(value, "[hidden]"), text));
  const listed = (details: string[]) => [
    ...details.slice(0, MAX_DETAILS).map(quoting),
    ...(details.length > MAX_DETAILS ? [`and ${details.length - MAX_DETAILS} more`] : []),
  ];
  return {
    ...report,
    target: quoting(report.target),
    stages: report.stages.map(({ summary, findings, ...stage }) => ({
      ...stage,
      summary: quoting(summary),
      findings: findings.map(({ level, code, message, fix, details }) => ({
        level,
        code,
        message: quoting(message),
        fix: fix && plain(fix),
        details: details?.length ? listed(details) : undefined,
      })),
    })),
  };
}
