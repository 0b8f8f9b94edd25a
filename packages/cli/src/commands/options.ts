import { type Command, InvalidArgumentError } from "commander";

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function parseSeconds(value: string): number {
  if (Number(value) >= 0.1 && Number(value) <= 3600) return Number(value);
  throw new InvalidArgumentError("Give a number of seconds from 0.1 to 3600.");
}

export function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError("Give a number from 0 to 65535.");
}

const isAddress = (value: string) => /^([\w-]+=)?https?:\/\//.test(value);
const isFile = (value: string) => !isAddress(value) && /\.jsonc?$/i.test(value);

/** Adds one `id=URL` to those that came before it. */
export function parseServer(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, id, url = ""] = /^([\w-]+)=(https?:\/\/.*)$/.exec(value) ?? [];
  if (!id && isFile(value)) throw new InvalidArgumentError("This looks like a file, which goes to --servers.");
  if (!id || !URL.canParse(url))
    throw new InvalidArgumentError("Write id=URL, such as shop=http://localhost:3001/mcp.");
  if (Object.hasOwn(earlier, id)) throw new InvalidArgumentError(`The id "${id}" is given twice.`);
  return { ...earlier, [id]: url };
}

/** Adds one file to those that came before it. */
export function parseServersFile(value: string, earlier: string[] = []): string[] {
  if (isAddress(value))
    throw new InvalidArgumentError("--servers takes a file. For an address, write --server id=URL.");
  return [...earlier, value];
}

export function withServerOptions(command: Command): Command {
  return command
    .option("--server <id=URL>", "attach one MCP server by its address (repeatable)", parseServer)
    .option(
      "--servers <file>",
      "attach those in a Claude Desktop, Cursor or VS Code file (repeatable)",
      parseServersFile,
    );
}

/** For a command that listens, and keeps what is made in it. */
export function withServingOptions(command: Command, usual: { port: number; state: string }): Command {
  return command
    .option("--port <number>", "the port on loopback, or 0 for any free one", parsePort, usual.port)
    .option("--state <place>", `a folder or a postgres:// address, for all that is stored (default: ${usual.state})`);
}

export const SERVING_EXIT =
  "Exit status: 0 when stopped, 2 for a mistake in this command, data that cannot be read or a busy port.";

export function withModelOptions(command: Command): Command {
  return command
    .option("--model <name>", "anthropic/…, openai/…, google/… or scripted (default: by the key in the environment)")
    .option("--model-url <url>", "an OpenAI-compatible address that serves --model, such as Ollama's");
}
