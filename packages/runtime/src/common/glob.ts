import picomatch from "picomatch";

/** Matches names against names or globs. Tool names are not paths, so `*` crosses dots and slashes. */
export function matchesAny(patterns: readonly string[]): (name: string) => boolean {
  const matches = picomatch([...patterns], { bash: true, dot: true, nonegate: true });
  return (name) => matches(name);
}
