import { type ChildProcess, spawn as spawnPlain } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import type { ProcessConfig } from "../config/server-config.ts";
import { PartnerFault } from "../failure.ts";
import { Meter } from "./meter.ts";

const IS_WINDOWS = process.platform === "win32";
/** How long each step of a shutdown gets: first the end of its input, then SIGTERM. */
const GRACE_MS = 1000;
const KEPT_STDERR = 8192;

/** `npx` and `uvx` need `PATH` to be found, and `HOME` for their caches. Windows starts little without its own list. */
function baseEnvironment(): NodeJS.ProcessEnv {
  return IS_WINDOWS ? getDefaultEnvironment() : { PATH: process.env.PATH, HOME: process.env.HOME };
}

/**
 * A shell that waits on a pipe from us, and kills the group when the pipe closes. Unlike an exit handler, this works
 * when we are killed outright, and leaves the product's handling of signals alone.
 */
function startWatchdog(groupId: number): ChildProcess {
  const script = 'read _; kill -s KILL -- "-$0"';
  const watchdog = spawnPlain("/bin/sh", ["-c", script, String(groupId)], {
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  return watchdog.on("error", () => {});
}

/** stdio, in a process group of its own. The SDK's transport signals only its child, which under `npx` is not the server. */
export class ProcessTransport implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  private child: ChildProcess | undefined;
  private exited: Promise<unknown> | undefined;
  private closing: Promise<void> | undefined;
  private tail = "";
  private readonly config: ProcessConfig;
  private readonly onFault: (error: unknown) => void;

  constructor(config: ProcessConfig, onFault: (error: unknown) => void) {
    this.config = config;
    this.onFault = onFault;
  }

  /** The end of what it wrote to stderr, without a cut first line, in which half a credential could not be found. */
  get stderr(): string {
    return this.tail.length < KEPT_STDERR ? this.tail : this.tail.replace(/^.*/, "");
  }

  async start(): Promise<void> {
    const { command, args = [], env, cwd } = this.config;
    if (this.closing) throw new PartnerFault("it was closed");
    // Node reports a missing folder as a missing command.
    if (cwd && !existsSync(cwd)) throw new PartnerFault("its working folder does not exist");
    const child = spawn(command, args, {
      cwd,
      env: { ...baseEnvironment(), ...env },
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    // `once` below reports a failure to start, and `exit` all that follows from a broken pipe.
    for (const emitter of [child, child.stdin]) emitter?.on("error", () => {});
    if (child.pid !== undefined) this.watch(child, child.pid);
    await once(child, "spawn");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.closing ??= this.stop();
    return this.closing;
  }

  private watch(child: ChildProcess, pid: number): void {
    this.child = child;
    const watchdog = IS_WINDOWS ? undefined : startWatchdog(pid);
    const reading = Promise.all([
      this.readMessages(child.stdout as Readable),
      this.readStderr(child.stderr as Readable),
    ]).catch(this.onFault);
    this.exited = new Promise((resolve) => child.once("exit", resolve)).then(async () => {
      this.signal("SIGKILL");
      this.child = undefined;
      watchdog?.kill("SIGKILL");
      // Its last words may still be in the pipes, which a process that has left the group can hold open for ever.
      await Promise.race([reading, sleep(GRACE_MS, undefined, { ref: false })]);
      this.onclose?.();
      for (const pipe of child.stdio) pipe?.destroy();
    });
  }

  private async readMessages(stdout: Readable): Promise<void> {
    const meter = new Meter("line");
    const buffer = new ReadBuffer({ maxBufferSize: Infinity });
    const take = (piece: Uint8Array) => {
      buffer.append(piece as Buffer);
      for (;;) {
        try {
          const message = buffer.readMessage();
          if (!message) return;
          this.onmessage?.(message);
        } catch {
          // Many servers log JSON to stdout by mistake, and work.
        }
      }
    };
    for await (const chunk of stdout) await meter.pass(chunk, take);
  }

  private async readStderr(stderr: Readable): Promise<void> {
    for await (const text of stderr.setEncoding("utf8")) {
      this.tail = (this.tail + text).slice(-KEPT_STDERR);
      // A flood must wait for us, and not we for it.
      if (text.length >= KEPT_STDERR) await sleep(10, undefined, { ref: false });
    }
  }

  private async stop(): Promise<void> {
    const hasExited = () => Promise.race([this.exited?.then(() => true), sleep(GRACE_MS, false, { ref: false })]);
    if (!this.exited) return this.onclose?.();
    this.child?.stdin?.end();
    if (await hasExited()) return;
    this.signal("SIGTERM");
    if (await hasExited()) return;
    this.signal("SIGKILL");
    await hasExited();
  }

  private signal(signal: NodeJS.Signals): void {
    const { pid, exitCode } = this.child ?? {};
    if (pid === undefined) return;
    try {
      if (!IS_WINDOWS) process.kill(-pid, signal);
      else if (exitCode === null) spawnPlain("taskkill", ["/pid", String(pid), "/T", "/F"]).on("error", () => {});
    } catch {
      // Nobody is left in the group.
    }
  }
}
