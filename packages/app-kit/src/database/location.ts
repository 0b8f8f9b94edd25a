export const IN_MEMORY = ":memory:";

export const isPostgres = (location: string) => /^postgres(ql)?:\/\//.test(location);

/** For messages, which must not hold the password. */
export function nameOf(location: string): string {
  if (!isPostgres(location)) return location;
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // A password that was not percent-encoded may have been read as any other part.
  const isClear = url && !`${url.pathname}${url.hash}${url.username ? "" : url.search}`.includes("@");
  return isClear ? `${url.protocol}//${url.host}${url.pathname}` : "its postgres:// address";
}
