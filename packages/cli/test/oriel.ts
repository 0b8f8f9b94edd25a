import { vi } from "vitest";
import { main } from "../src/index.ts";

class Exit extends Error {}

/** Runs the command in this process, and gives what it printed and its exit status. */
export async function oriel(...words: string[]) {
  const printed = { out: "", err: "" };
  const keep = (stream: "out" | "err", end: string) => (text: unknown) => {
    printed[stream] += `${text}${end}`;
    return true;
  };
  const spies = [
    vi.spyOn(console, "log").mockImplementation(keep("out", "\n")),
    vi.spyOn(console, "error").mockImplementation(keep("err", "\n")),
    vi.spyOn(process.stdout, "write").mockImplementation(keep("out", "")),
    vi.spyOn(process.stderr, "write").mockImplementation(keep("err", "")),
    vi.spyOn(process, "exit").mockImplementation((code) => {
      process.exitCode = code;
      throw new Exit();
    }),
  ];
  try {
    await main(["node", "oriel", ...words]).catch((error) => error instanceof Exit || Promise.reject(error));
    return { ...printed, status: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}
