import { spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { messageOf } from "@oriel/app-kit/internal";
import type { Transport } from "@oriel/app-kit/live-state";
import { nodeWebSocketTransport, streamConnection, unixSocketTransport } from "@oriel/app-kit/live-state/server";
import { checkSocket, type Descriptor } from "./descriptor.ts";

const HELLO = /^\s*\{.*"type"\s*:\s*"hello"/;

/** A provider writes to fd 3 and reads fd 4, or else uses standard output and input. Its hello shows which. */
function commandTransport([program = "", ...args]: string[]): Transport {
  return (link) =>
    new Promise((resolve) => {
      const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit", "pipe", "pipe"], signal: link.signal });
      const [stdin, stdout, , from, to] = child.stdio as [Writable, Readable, null, Readable, Writable];
      child.on("error", ({ message }) => link.fail(new Error(`The command failed: ${message}.`)));
      child.on("exit", (code, signal) => link.fail(new Error(`The command ended with ${signal ?? `code ${code}`}.`)));

      function choose(input: Readable, output: Writable, first: Buffer) {
        // Both go on flowing, so that a provider's prints never block it.
        for (const stream of [stdout, from]) stream.removeAllListeners("data");
        resolve(streamConnection(input, output, link));
        input.unshift(first);
      }
      from.on("data", (chunk: Buffer) => choose(from, to, chunk));
      stdout.on("data", (chunk: Buffer) => HELLO.test(chunk.toString()) && choose(stdout, stdin, chunk));
    });
}

export function transportOf({ transport }: Descriptor): Transport {
  if (transport.type === "ws") return nodeWebSocketTransport(transport.url);
  if (transport.type === "stdio") return commandTransport(transport.command);
  return async (link) => {
    // Once a provider has left a shared folder, anybody can put a socket in its place.
    await checkSocket(transport.path).catch((cause) => {
      throw new Error(`The socket was not used, because ${messageOf(cause)}.`);
    });
    return unixSocketTransport(transport.path)(link);
  };
}
