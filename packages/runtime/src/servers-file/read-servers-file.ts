import { readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { type Logger, OrielError } from "@oriel/app-kit";
import { consoleLogger } from "@oriel/app-kit/internal";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import type { Servers } from "../partners/config/server-config.ts";
import { editorServers } from "./editor-servers.ts";

const EDITOR_FOLDERS = [".vscode", ".cursor"];

function readText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const reason = code === "ENOENT" ? "there is no such file" : code;
    throw new OrielError("invalid_option", `Cannot read the servers in ${path}: ${reason}.`, { cause });
  }
}

/** Gives the place of a mistake and never its text, which may be a key. */
function syntaxError(path: string, text: string, { error, offset }: ParseError): OrielError {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  const place = `line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}`;
  const reason = text.includes("\0")
    ? "save the file as UTF-8"
    : printParseErrorCode(error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
  return new OrielError("invalid_option", `Invalid JSON in ${path}, ${place}: ${reason}.`);
}

/** Reads the MCP servers of a Claude Desktop, Cursor or VS Code file, as a value for `servers`. */
export function readServersFile(path: string, { logger = consoleLogger }: { logger?: Logger } = {}): Servers {
  const text = readText(path);
  const errors: ParseError[] = [];
  const content: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw syntaxError(path, text, errors[0]);
  const folder = dirname(resolve(path));
  const workspace = EDITOR_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
  return editorServers(content, { name: path, workspace, logger });
}
