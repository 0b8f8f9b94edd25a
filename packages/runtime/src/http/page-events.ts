import type { User } from "@oriel/app-kit";
import { OpenLimit, shuttingDown } from "@oriel/app-kit/internal";
import type { Channel, Processes } from "@oriel/app-kit/internal/database";
import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { everybodyIn, ownerIdOf, workspaceOf } from "../membership.ts";
import type { PageEvent } from "../wire/index.ts";

/** Proxies drop a stream that stays silent for a minute or so. */
const KEEP_ALIVE_MS = 25_000;
const MAX_PAGES_OF_A_USER = 200;

/** A page that is this far behind has stopped reading. It catches up by reconnecting. */
const MAX_UNREAD_CHARACTERS = 4 * 1024 * 1024;

/** Keeps compression middleware and nginx from holding a stream back. */
export const STREAM_HEADERS = { "cache-control": "no-cache, no-transform", "x-accel-buffering": "no" };

interface Page {
  user: User;
  stream: SSEStreamingApi;
  unread: number;
  /** Ends the stream after what has been written to it. */
  end(): void;
}

type Message = { event: PageEvent; ownerIds?: string[] } | { end: string };

function write(page: Page, text: string): void {
  if (page.unread > MAX_UNREAD_CHARACTERS) {
    page.stream.abort();
    return;
  }
  page.unread += text.length;
  void page.stream.write(text).then(() => (page.unread -= text.length));
}

/** One stream for each open page, on whichever process, which carries what the server has to say outside a run. */
export class PageEvents {
  private readonly all = new Set<Page>();
  /** By owner id, and by the id that stands for everybody in a workspace. */
  private readonly pages = new Map<string, Set<Page>>();
  private readonly others: Channel<Message>;
  private readonly limit = new OpenLimit(MAX_PAGES_OF_A_USER, "pages open");
  private isClosed = false;

  constructor(processes: Processes) {
    this.others = processes.channel("pages");
    this.others.listen((message) =>
      "end" in message ? this.endHere(message.end) : this.sendHere(message.event, message.ownerIds),
    );
    // A page whose stream ends opens another, and reads again whatever it shows.
    processes.onGap(() => {
      for (const page of this.all) page.end();
    });
  }

  open(context: Context, user: User, onOpen: () => void): Response {
    if (this.isClosed) throw shuttingDown();
    const release = this.limit.hold(user.id);
    const response = streamSSE(context, async (stream) => {
      // A page that left while it was being identified will never read the stream, or cancel it.
      if (context.req.raw.signal.aborted) return release();
      const workspace = workspaceOf(user);
      const keys = workspace ? [ownerIdOf(user), everybodyIn(workspace.id)] : [ownerIdOf(user)];
      const page: Page = { user, stream, unread: 0, end() {} };
      const ended = new Promise<void>((resolve) => {
        page.end = resolve;
        stream.onAbort(resolve);
      });
      this.all.add(page);
      for (const key of keys) this.pages.set(key, (this.pages.get(key) ?? new Set()).add(page));
      const keepAlive = () => write(page, ":\n\n");
      const timer = setInterval(keepAlive, KEEP_ALIVE_MS);
      keepAlive();
      onOpen();
      await ended;
      release();
      clearInterval(timer);
      this.all.delete(page);
      for (const key of keys) {
        this.pages.get(key)?.delete(page);
        if (this.pages.get(key)?.size === 0) this.pages.delete(key);
      }
    });
    for (const [name, value] of Object.entries(STREAM_HEADERS)) response.headers.set(name, value);
    return response;
  }

  /** Without `ownerIds`, the event goes to everybody. */
  send(event: PageEvent, owners?: Iterable<string>): void {
    const ownerIds = owners && [...owners];
    this.sendHere(event, ownerIds);
    this.others.send({ event, ownerIds });
  }

  /** To this process's pages alone, for what each process finds out by itself. */
  sendHere(event: PageEvent, ownerIds?: Iterable<string>): void {
    const line = `data: ${JSON.stringify(event)}\n\n`;
    const groups = ownerIds ? Array.from(ownerIds, (ownerId) => this.pages.get(ownerId) ?? []) : [this.all];
    for (const pages of groups) for (const page of pages) write(page, line);
  }

  /** The user of each stream that is open in this process. */
  users(): User[] {
    return Array.from(this.all, ({ user }) => user);
  }

  end(ownerId: string): void {
    this.endHere(ownerId);
    this.others.send({ end: ownerId });
  }

  close(): void {
    this.isClosed = true;
    for (const { stream } of this.all) stream.abort();
  }

  private endHere(ownerId: string): void {
    for (const page of this.pages.get(ownerId) ?? []) page.end();
  }
}
