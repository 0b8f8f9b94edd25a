/**
 * The version of all that Oriel stores. A release that adds a migration to any service raises it, because a service
 * knows only its own migrations, and must not be the one that writes to a newer database.
 */
export const FORMAT = 1;

export const FORMAT_TABLE = "oriel_format";

export function fromNewerRelease(evidence: string): Error {
  return new Error(
    `A newer release of Oriel wrote it (${evidence}), and it was left untouched. Upgrade Oriel, or restore a backup.`,
  );
}

export function checkFormat(version: number): void {
  if (version > FORMAT) throw fromNewerRelease(`format ${version}, and this release reads up to ${FORMAT}`);
}
