import type { Tool } from "@modelcontextprotocol/client";
import type { AttachedServer } from "../partners/attached-server.ts";

/** `loaded` names tools that the model is offered from then on. */
type OwnAnswer = string | { text: string; loaded: string[] };

/** A tool that the runtime answers itself. */
export interface OwnTool {
  /** The name that the model sees. */
  name: string;
  title: string;
  description: string;
  inputSchema: Tool["inputSchema"];
  /** The server that it is about, which its card names, and to which the person may be asked to sign in. */
  server?: AttachedServer;
  /** It asks its server for something, so it is audited and counts towards the server's rate limit. */
  countsAsCall?: boolean;
  /** In place of `title` and `server`, where those depend on the arguments. */
  about?(args: Record<string, unknown>): Pick<OwnTool, "title" | "server">;
  /** Gives the text for the model, which also reads the message of an `OrielError`. */
  answer(args: Record<string, unknown>, signal: AbortSignal): OwnAnswer | Promise<OwnAnswer>;
}
