import { OrielError, readServersFile, type ServerConfig } from "@oriel/runtime";

/** The servers of `--server` and `--servers` together. An id in both would silently lose one of them. */
export function labServers(addresses: Record<string, string> = {}, files: string[] = []): Record<string, ServerConfig> {
  const sources = [
    { name: "--server", servers: Object.entries(addresses).map(([id, url]) => [id, { url }] as const) },
    ...[...new Set(files)].map((name) => ({ name, servers: Object.entries(readServersFile(name)) })),
  ];
  const origins = new Map<string, string>();
  for (const { name, servers } of sources) {
    for (const [id] of servers) {
      const earlier = origins.get(id);
      if (earlier)
        throw new OrielError("invalid_option", `Both ${earlier} and ${name} have a server "${id}". Rename one.`);
      origins.set(id, name);
    }
  }
  return Object.fromEntries(sources.flatMap(({ servers }): Array<readonly [string, ServerConfig]> => servers));
}
