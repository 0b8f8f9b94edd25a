// PostgreSQL refuses a NUL, and SQLite cuts text there. Both turn every lone surrogate into U+FFFD, which would make
// two ids one. So each is stored as a noncharacter followed by a private-use character, which no search word matches.
const MARK = "\uFDD0";
const PRIVATE_USE = 0xf0000;
const UNSTORABLE = /[\0\uFDD0\p{Surrogate}]/gu;
const ESCAPED = /\uFDD0([\u{F0000}-\u{FFFFF}])/gu;

const needsEscaping = (value: unknown): value is string =>
  typeof value === "string" &&
  (value.includes("\0") || value.includes(MARK) || !(value as string & { isWellFormed(): boolean }).isWellFormed());

const escaped = (unit: string) => MARK + String.fromCodePoint(PRIVATE_USE + unit.charCodeAt(0));
const restored = (_: string, stored: string) => String.fromCharCode(Number(stored.codePointAt(0)) - PRIVATE_USE);

export function toStored(parameters: readonly unknown[]): readonly unknown[] {
  if (!parameters.some(needsEscaping)) return parameters;
  return parameters.map((value) => (needsEscaping(value) ? value.replace(UNSTORABLE, escaped) : value));
}

/** Changes the rows in place. */
export function fromStored<Row>(rows: Row[]): Row[] {
  for (const row of rows as Array<Record<string, unknown>>) {
    for (const column in row) {
      const value = row[column];
      if (typeof value === "string" && value.includes(MARK)) row[column] = value.replace(ESCAPED, restored);
    }
  }
  return rows;
}
