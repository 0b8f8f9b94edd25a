const REASONS: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was cut",
  UND_ERR_SOCKET: "the connection was cut",
  EPIPE: "the connection was cut",
  ENOTFOUND: "its host name was not found",
  EAI_AGAIN: "its host name could not be looked up",
  ETIMEDOUT: "the connection timed out",
  UND_ERR_CONNECT_TIMEOUT: "the connection timed out",
  EHOSTUNREACH: "its host cannot be reached",
  ENETUNREACH: "its network cannot be reached",
  ENOENT: "its command was not found",
  EACCES: "its command may not be run",
};

/** An error and all that it wraps. The MCP SDK keeps a cause under `data`, and the AI SDK under `lastError`. */
export function causesOf(error: unknown): Error[] {
  const causes: Error[] = [];
  let current = error;
  while (current instanceof Error && !causes.includes(current)) {
    causes.push(current);
    const wrapper = current as Error & { data?: { cause?: unknown }; lastError?: unknown };
    current = wrapper.cause ?? wrapper.data?.cause ?? wrapper.lastError;
  }
  return causes;
}

/** The operating system's reason for a failed connection, in plain words and without the address. */
export function networkReason(error: unknown): string | undefined {
  for (const cause of causesOf(error)) {
    const code = String((cause as NodeJS.ErrnoException).code);
    if (REASONS[code]) return REASONS[code];
    if (/CERT|TLS|SSL/.test(code)) return `its certificate was not accepted (${code})`;
  }
  return undefined;
}
