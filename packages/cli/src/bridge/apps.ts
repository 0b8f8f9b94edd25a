import { createHash } from "node:crypto";
import { OrielError } from "@oriel/app-kit";
import { LiveSession } from "@oriel/app-kit/internal/live-state";
import { Consumer } from "@oriel/app-kit/live-state";
import { type Consent, type Descriptor, oneLine, refusalOf } from "./descriptor.ts";
import { headerOf } from "./header.ts";
import { transportOf } from "./transport.ts";

interface AppsOptions {
  discover(): Promise<Map<string, Descriptor>>;
  consent: Consent;
  warn(line: string): void;
  announce(list: "tools" | "resources"): void;
}

/** Depends on the id alone, so no other app can rename this one's tools, and holds no `__`, so none can share them. */
export function prefixOf(id: string): string {
  if (id.length <= 20 && /^[a-z][a-z0-9]*([-_][a-z0-9]+)*$/i.test(id)) return id;
  const hash = createHash("sha256").update(id).digest("hex").slice(0, 8);
  return `${/[a-z][a-z0-9]{0,9}/i.exec(id)?.[0] ?? "app"}--${hash}`;
}

const addressOf = (descriptor?: Descriptor) => JSON.stringify([descriptor?.transport, descriptor?.pid]);

/** The discovered providers, and a connection of its own to each one that has been opened. */
export class Apps {
  readonly sessions = new Map<string, LiveSession>();
  readonly #options: AppsOptions;
  /** An app that restarts is opened again, with the names that its tools had: a host may still hold them. */
  readonly #wanted = new Map<string, Map<string, string>>();
  #isClosed = false;
  #found = new Map<string, Descriptor>();
  #scan: Promise<unknown> = Promise.resolve();

  constructor(options: AppsOptions) {
    this.#options = options;
  }

  /** Scans follow one another, so that an older one never undoes a newer. */
  refresh(): Promise<unknown> {
    this.#scan = this.#scan.then(async () => this.#take(await this.#options.discover()));
    return this.#scan;
  }

  list() {
    return [...this.#found.values()].map((descriptor) => {
      const { id, name, description } = descriptor;
      const refusal = refusalOf(descriptor, this.#options.consent);
      return { id, name, description: description ?? undefined, refusal, isOpen: this.sessions.has(id) };
    });
  }

  /** Takes an id or a name. The session may still be connecting. */
  async open(app: string) {
    if (!this.sessions.has(app)) await this.refresh();
    if (this.#isClosed) throw new OrielError("closed", "The bridge is shutting down.");
    const descriptor = this.#find(app);
    const { id, name } = descriptor;
    const refusal = refusalOf(descriptor, this.#options.consent);
    if (refusal) throw new OrielError("not_allowed", `${name} was not opened. ${refusal}`);
    if (!this.#wanted.has(id)) this.#wanted.set(id, new Map());
    return { id, name, session: this.sessions.get(id) ?? this.#connect(descriptor) };
  }

  /** The open app whose generated tool this would be. */
  ownerOf(tool: string): LiveSession | undefined {
    return [...this.sessions].find(([id]) => tool.startsWith(`${prefixOf(id)}__`))?.[1];
  }

  close(): void {
    this.#isClosed = true;
    this.#wanted.clear();
    for (const session of this.sessions.values()) session.close();
    this.sessions.clear();
  }

  #find(app: string): Descriptor {
    const all = [...this.#found.values()];
    const named = all.filter(({ name }) => name.toLowerCase() === app.toLowerCase());
    const found = this.#found.get(app) ?? (named.length === 1 ? named[0] : undefined);
    if (found) return found;
    const ids = (list: Descriptor[]) => list.map(({ id }) => id).join(", ");
    if (named.length > 1) throw new OrielError("ambiguous", `Several apps have that name. Give an id: ${ids(named)}.`);
    const others = all.length > 0 ? ` These are: ${ids(all)}.` : "";
    throw new OrielError("not_found", `The app "${app}" is not running.${others}`);
  }

  #connect(descriptor: Descriptor): LiveSession {
    const { announce, warn } = this.#options;
    const report = (problem: string) => warn(oneLine(`${descriptor.id}: ${problem}`));
    const consumer = new Consumer({ transport: transportOf(descriptor) });
    consumer.subscribe(() => consumer.status === "reconnecting" && report(`${consumer.cause} Trying again.`));
    const session = new LiveSession(consumer, {
      onProblem: report,
      projection: { header: headerOf(descriptor.id) },
      prefix: prefixOf(descriptor.id),
      names: this.#wanted.get(descriptor.id),
      onTools: () => announce("tools"),
      onState: () => announce("resources"),
    });
    this.sessions.set(descriptor.id, session);
    return session;
  }

  #take(found: Map<string, Descriptor>): void {
    const { announce, consent } = this.#options;
    const before = this.#found;
    this.#found = found;
    for (const id of this.#wanted.keys()) {
      const [session, descriptor] = [this.sessions.get(id), found.get(id)];
      if (addressOf(descriptor) === addressOf(before.get(id))) continue;
      if (session?.listTools().length) announce("tools");
      session?.close();
      this.sessions.delete(id);
      if (descriptor && !refusalOf(descriptor, consent)) this.#connect(descriptor);
    }
    if (JSON.stringify([...found]) !== JSON.stringify([...before])) announce("resources");
  }
}
