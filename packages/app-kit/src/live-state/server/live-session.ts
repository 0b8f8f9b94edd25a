import type { Tool } from "@modelcontextprotocol/server";
import { OrielError } from "../../errors.ts";
import { quoted } from "../../untrusted/text.ts";
import type { Consumer } from "../consumer/consumer.ts";
import { Refusal } from "../consumer/pending-invokes.ts";
import type { Invocation } from "../consumer/protocol.ts";
import { word } from "../projection/lines.ts";
import { type ProjectionOptions, project } from "../projection/projection.ts";
import { LiveTools } from "../tools/live-tools.ts";
import type { ActAnswer, SyncAnswer, SyncRequest } from "../wire.ts";
import { ChangeLog } from "./change-log.ts";
import { listChildren } from "./list-children.ts";

/** Each notice makes a host list the resources again, and each open view ask for the patches. */
const NOTICE_GAP_MS = 500;
const MAX_DATA_CHARACTERS = 20_000;

export interface SessionOptions {
  prefix?: string;
  /** Names that no action's tool may take. */
  reserved?: string[];
  /** Keeps the names of the tools from one session of a provider to the next. */
  names?: Map<string, string>;
  /** Other processes offer the same tools. */
  isShared?: boolean;
  projection?: ProjectionOptions;
  onTools?(): void;
  /** The tree or the status has changed. It is called at once, and then at most twice a second. */
  onState?(): void;
  onProblem?(message: string): void;
}

/** Throws if the caller may not make this call. */
export type Permit = (call: Invocation) => unknown;

/** One provider, as a model and its views reach it. It owns the consumer. */
export class LiveSession {
  readonly consumer: Consumer;
  readonly #options: SessionOptions;
  readonly #tools: LiveTools;
  readonly #log: ChangeLog;
  readonly #stops: Array<() => void>;
  #pause: ReturnType<typeof setTimeout> | undefined;
  #isDue = false;

  constructor(consumer: Consumer, options: SessionOptions = {}) {
    const { prefix, reserved, names, isShared, onTools, onProblem } = options;
    this.consumer = consumer;
    this.#options = options;
    this.#tools = new LiveTools(consumer.mirror, { prefix, reserved, names, isShared, onChange: onTools, onProblem });
    this.#log = new ChangeLog(consumer.mirror);
    this.#stops = [consumer.mirror.subscribe(this.#changed), consumer.subscribe(this.#changed)];
  }

  ready(): Promise<void> {
    return this.consumer.ready();
  }

  listTools(): Tool[] {
    return this.#tools.list();
  }

  project(path?: string, more?: ProjectionOptions): string {
    return project(this.consumer.mirror, { ...this.#options.projection, ...more, path });
  }

  /** What a projection left out: the nodes from `path` down whatever their salience, or its children from `offset`. */
  read(path: string, offset?: number): string {
    if (offset === undefined) return this.project(path, { minSalience: 0 });
    return listChildren(this.consumer.mirror, path, offset, this.#options.projection?.maxChars);
  }

  /** Gives `undefined` if there is no such tool. */
  async callTool(name: string, input: Record<string, unknown>, permit?: Permit) {
    if (!this.#tools.has(name)) return undefined;
    return this.#run(() => this.#tools.resolve(name, input), permit);
  }

  /** `allowDangerous` is for a caller that is itself a destructive tool, about which a host has asked. */
  invoke(call: Invocation, { allowDangerous, permit }: { allowDangerous?: boolean; permit?: Permit } = {}) {
    return this.#run(() => {
      const checked = this.#tools.check(call);
      if (allowDangerous || !checked.dangerous) return checked;
      const { name } = this.#tools.callFor(call);
      const message = `That action is dangerous, so it runs only through the tool ${name}. Nothing was done.`;
      throw new OrielError("dangerous", message, { status: 403 });
    }, permit);
  }

  /** A view's action. */
  async act(call: Invocation, permit?: Permit): Promise<ActAnswer> {
    await this.ready();
    if (this.#tools.check(call).dangerous) return { askThrough: this.#tools.callFor(call) };
    const { data } = await this.invoke(call, { permit });
    return { data };
  }

  async sync(request: SyncRequest): Promise<SyncAnswer> {
    // The status carries the failure.
    await this.ready().catch(() => {});
    const { status: state, cause } = this.consumer;
    return { status: { state, cause }, ...this.#log.read(request) };
  }

  close(): void {
    for (const stop of this.#stops) stop();
    clearTimeout(this.#pause);
    this.#log.close();
    this.#tools.close();
    this.consumer.close();
  }

  async #run(check: () => Invocation, permit?: Permit): Promise<{ text: string; data?: unknown }> {
    await this.ready();
    if (permit) {
      await permit(check());
      await this.ready();
    }
    // The tree may have changed during any wait, so nothing comes between this check and the call.
    const { status, data } = await this.consumer.invoke(check()).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      throw new OrielError(word(error.code), `The app refused: ${quoted(error.message, 1000)}`);
    });
    const outcome = status === "ok" ? "Done." : "Started. It goes on in the app, whose state will show the outcome.";
    if (data === undefined) return { text: outcome };
    return { text: `${outcome} The app answered: ${quoted(JSON.stringify(data), MAX_DATA_CHARACTERS)}`, data };
  }

  readonly #changed = (): void => {
    this.#isDue = this.#pause !== undefined;
    if (this.#isDue) return;
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      if (this.#isDue) this.#changed();
    }, NOTICE_GAP_MS).unref();
    this.#options.onState?.();
  };
}
