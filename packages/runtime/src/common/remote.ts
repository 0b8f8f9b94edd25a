import { randomUUID } from "node:crypto";
import { type Logger, OrielError } from "@oriel/app-kit";
import { publicError } from "@oriel/app-kit/internal";
import type { Processes } from "@oriel/app-kit/internal/database";
import {
  defer,
  exhaustMap,
  filter,
  interval,
  map,
  merge,
  Observable,
  type ObservableInput,
  type Observer,
  Subject,
  type Subscription,
  takeUntil,
} from "rxjs";

/** Nothing announces a death, so each side looks this often. */
const WATCH_MS = 1000;

type Message<Request, Reply> = { id: string } & (
  | { kind: "request"; from: string; request: Request }
  | { kind: "reply"; reply: Reply }
  | { kind: "error"; error: Pick<OrielError, "code" | "message" | "status"> }
  | { kind: "done" | "cancel" }
);

export const isProcessLost = (error: unknown) => OrielError.isInstance(error) && error.code === "process_lost";

/** Runs a function in the process that has in memory what it needs, and streams back what it gives. */
export class Remote<Request, Reply> {
  private readonly asked = new Map<string, Observer<Reply>>();
  private readonly served = new Map<string, Subscription>();
  private readonly gaps = new Subject<void>();
  private readonly processes: Processes;
  private readonly logger: Logger;
  private readonly name: string;
  private readonly serve: (request: Request) => ObservableInput<Reply>;

  constructor(
    { processes, logger }: { processes: Processes; logger: Logger },
    name: string,
    serve: (request: Request) => ObservableInput<Reply>,
  ) {
    this.processes = processes;
    this.logger = logger;
    this.name = name;
    this.serve = serve;
    this.inboxOf(processes.id).listen((message) => this.receive(message));
    processes.onGap(() => this.gaps.next());
  }

  /** Fails with `process_lost` when that process dies, or a message may have been lost. */
  ask(processId: string, request: Request): Observable<Reply> {
    if (processId === this.processes.id) return defer(() => this.serve(request));
    const inbox = this.inboxOf(processId);
    return new Observable<Reply>((subscriber) => {
      const id = randomUUID();
      this.asked.set(id, subscriber);
      inbox.send({ id, kind: "request", from: this.processes.id, request });
      return () => this.asked.delete(id) && inbox.send({ id, kind: "cancel" });
    }).pipe(takeUntil(this.lossOf(processId)));
  }

  private inboxOf(processId: string) {
    return this.processes.channel<Message<Request, Reply>>(`${this.name} ${processId}`);
  }

  private lossOf(processId: string): Observable<never> {
    const deaths = interval(WATCH_MS).pipe(
      exhaustMap(() => this.processes.isAlive(processId).catch(() => false)),
      filter((isAlive) => !isAlive),
    );
    return merge(this.gaps, deaths).pipe(
      map(() => {
        throw new OrielError("process_lost", "The server that had this request was cut off.", { status: 503 });
      }),
    );
  }

  private receive(message: Message<Request, Reply>): void {
    const { id } = message;
    const asker = this.asked.get(id);
    if (message.kind === "request") this.answer(id, message.from, message.request);
    else if (message.kind === "cancel") this.served.get(id)?.unsubscribe();
    else if (message.kind === "reply") asker?.next(message.reply);
    else {
      this.asked.delete(id);
      if (message.kind !== "error") asker?.complete();
      else asker?.error(new OrielError(message.error.code, message.error.message, message.error));
    }
  }

  private answer(id: string, from: string, request: Request): void {
    const inbox = this.inboxOf(from);
    const replies = defer(() => this.serve(request)).pipe(takeUntil(this.lossOf(from)));
    const subscription = replies.subscribe({
      next: (reply) => inbox.send({ id, kind: "reply", reply }),
      complete: () => inbox.send({ id, kind: "done" }),
      error: (error) => {
        const { code, message, status } = publicError(error, this.logger, "A request from another process");
        inbox.send({ id, kind: "error", error: { code, message, status } });
      },
    });
    this.served.set(id, subscription);
    subscription.add(() => this.served.delete(id));
  }
}
