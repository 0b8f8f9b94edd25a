export const IN_MEMORY = ":memory:";

export const isPostgres = (location: string) => /^postgres(ql)?:\/\//.test(location);

/** For messages, which must not hold the password. */
export function nameOf(location: string): string {
  return isPostgres(location) ? location.replace(/\/\/.*@/s, "//").replace(/\?.*/s, "") : location;
}
