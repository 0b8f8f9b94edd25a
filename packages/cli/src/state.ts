import { resolve } from "node:path";
import { OrielError } from "@oriel/app-kit";
import { isPostgres } from "@oriel/app-kit/internal/database";

/** An address that may be printed, or read through a tunnel. */
export function withoutPassword(address: string): URL {
  const url = new URL(address);
  if (url.password) url.password = "PASSWORD";
  for (const key of [...url.searchParams.keys()]) {
    if (/password/i.test(key)) url.searchParams.set(key, "PASSWORD");
  }
  return url;
}

/** Reads `--state`. Commander is not left to refuse a wrong one, because it would repeat it, password and all. */
export function stateOf(given: string | undefined, usualFolder: string) {
  if (!given?.includes("://")) {
    const folder = resolve(given ?? usualFolder);
    return { folder, shown: folder };
  }
  if (!isPostgres(given) || !URL.canParse(given) || given.includes("#")) {
    const message =
      "--state takes a folder or a postgres:// address. In a password, write # as %23, / as %2F and ? as %3F.";
    throw new OrielError("invalid_option", message);
  }
  return { folder: usualFolder, postgres: given, shown: withoutPassword(given).href };
}
