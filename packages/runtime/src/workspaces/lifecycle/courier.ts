import { setMaxListeners } from "node:events";
import type { User } from "@oriel/app-kit";
import { KeyedQueue } from "../../common/keyed-queue.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { InstallRow } from "../apps/tables.ts";
import type { Core } from "../core.ts";
import type { Pace } from "../pacer.ts";
import { type Intents, keyOf, type Lane, subjectOf } from "./intents.ts";
import { backoffMs, type Happening, type Sent, sendEvent } from "./send-event.ts";
import type { Intent } from "./tables.ts";

/** A removed app's credentials are kept for its `removing`, and for no longer than this. */
const REMOVING_MS = 86_400_000;
/** Another process may have died with an intent that this one has never seen. */
const LOOK_EVERY_MS = 30_000;

export interface CourierServices {
  core: Core;
  intents: Intents;
  pace: Pace;
  serverOf(user: User, serverId: string, install: InstallRow | undefined): Promise<AttachedServer | undefined>;
  /** Closes a removed app's connections and drops its credentials. */
  forget(intent: Intent, install: InstallRow | undefined): Promise<void>;
  onSent(intent: Intent, server: AttachedServer, user: User, sent: Sent): void;
}

interface Urging {
  /** A member who is here now. Their credential serves for `ready`. */
  user?: User;
  /** Something has changed at the server, so the backoff is skipped. */
  isUrgent?: boolean;
}

/** Delivers recorded events: in order for each server, by one process at a time, and until the server has them. */
export class Courier {
  private readonly closing = new AbortController();
  private readonly queue = new KeyedQueue();
  private readonly running = new Set<Promise<unknown>>();
  /** Lanes that a look has found due, and whose turn has not ended. */
  private readonly found = new Set<string>();
  /** Of those who wait for a lane. An earlier turn may be the one that delivers their event. */
  private readonly replies = new Set<{ key: string; message?: string }>();
  private next: { at: number; timer: NodeJS.Timeout } | undefined;
  private readonly services: CourierServices;

  constructor(services: CourierServices) {
    this.services = services;
    setMaxListeners(0, this.closing.signal);
    this.lookAt(Date.now());
  }

  /** Delivers what is due in a lane. Gives what the server said to `ready`. */
  async deliver(lane: Lane, urging: Urging = {}): Promise<string | undefined> {
    const key = keyOf(lane);
    const reply = { key, message: undefined };
    this.replies.add(reply);
    await this.inTurn(key, () => this.drain(lane, urging));
    this.replies.delete(reply);
    return reply.message;
  }

  /** Runs `work` once nothing is owed in the lane, and before anything that is recorded later is sent from here. */
  after<Result>(lane: Lane, urging: Urging, work: (closing: AbortSignal) => Promise<Result>) {
    return this.inTurn(keyOf(lane), async () =>
      (await this.drain(lane, urging)) ? work(this.closing.signal) : undefined,
    );
  }

  /** What was under way is left due, for the next process. */
  async close(): Promise<void> {
    this.closing.abort();
    clearTimeout(this.next?.timer);
    await Promise.all(this.running);
  }

  private inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result | undefined> {
    const turn = this.queue
      .add(key, async () => (this.closing.signal.aborted ? undefined : work()))
      .catch((error) => void this.services.core.options.logger.error("Sending a lifecycle event failed.", { error }))
      .finally(() => this.running.delete(turn));
    this.running.add(turn);
    return turn;
  }

  private lookAt(at: number): void {
    if (this.closing.signal.aborted || (this.next && this.next.at <= at)) return;
    clearTimeout(this.next?.timer);
    this.next = { at, timer: setTimeout(() => this.look(), Math.max(0, at - Date.now())).unref() };
  }

  private look(): void {
    this.next = undefined;
    this.lookAt(Date.now() + LOOK_EVERY_MS);
    void this.inTurn("", async () => {
      for (const lane of await this.services.intents.lanes()) {
        const key = keyOf(lane);
        if (lane.at > Date.now()) this.lookAt(lane.at);
        if (lane.at > Date.now() || this.found.has(key)) continue;
        this.found.add(key);
        void this.services.pace(() => this.deliver(lane)).then(() => this.found.delete(key));
      }
    });
  }

  /** Says whether the lane is empty now. */
  private async drain(lane: Lane, { user, isUrgent }: Urging): Promise<boolean> {
    const { intents } = this.services;
    while (!this.closing.signal.aborted) {
      const [first] = await intents.front(lane);
      if (!first) return true;
      const intent = (isUrgent || Number(first.due_at) <= Date.now()) && (await intents.claim(first));
      if (!intent) {
        this.lookAt(Math.max(Number(first.due_at), Number(first.leased_until)));
        break;
      }
      const sent = await this.attempt(intent, user);
      if (!sent) break;
      if (intent.event !== "ready" || sent.outcome !== "delivered") continue;
      for (const reply of this.replies) if (reply.key === keyOf(lane)) reply.message = sent.message;
    }
    return false;
  }

  /** Gives nothing when the intent is to be tried again. */
  private async attempt(intent: Intent, present: User | undefined): Promise<Sent | undefined> {
    const { core, intents, forget } = this.services;
    const { user: actor, install } = subjectOf(core.vault, intent) ?? {};
    if (!actor)
      core.options.logger.warn(`\`${intent.event}\` for "${intent.server_id}" does not open with this encryption key.`);
    const user = present && (intent.event === "ready" || present.id === actor?.id) ? present : actor;
    const sent: Sent = intent.is_settled || !user ? { outcome: "unwanted" } : await this.send(intent, user, install);
    if ("reason" in sent && (await this.putOff(intent, sent))) return undefined;
    if (intent.event === "removing") {
      await intents.update(intent, { is_settled: 1 });
      await forget(intent, install);
    }
    await intents.remove(intent);
    return sent;
  }

  private async send(intent: Intent, user: User, install: InstallRow | undefined): Promise<Sent> {
    const { core, serverOf, onSent } = this.services;
    let server: AttachedServer | undefined;
    try {
      server = await serverOf(user, intent.server_id, install);
    } catch (error) {
      if (intent.attempts === 1) core.options.logger.error(`Looking up "${intent.server_id}" failed.`, { error });
      // A failed try like any other, or it would be repeated for ever and keep its sign-ins.
      return { outcome: "unreached", reason: "Looking up the server failed." };
    }
    if (!server) return { outcome: "unwanted" };
    const happening: Happening =
      intent.event === "ready" ? { event: "ready", reason: "install" } : { event: "removing" };
    const sent = await sendEvent(core, server, user, happening, this.closing.signal);
    onSent(intent, server, user, sent);
    return sent;
  }

  /** Sets the time of the next try, or says that there will be none. */
  private async putOff(intent: Intent, { outcome, reason }: Extract<Sent, { reason: string }>): Promise<boolean> {
    const { intents, core } = this.services;
    const now = Date.now();
    if (this.closing.signal.aborted) return intents.update(intent, { leased_until: 0, due_at: now }).then(() => true);
    const isFollowed = (await intents.front(intent)).length > 1;
    // A `ready` means nothing once its app has gone, and a `removing` that is refused must not hold up a new install.
    const isLast =
      intent.event === "ready"
        ? isFollowed
        : outcome === "signed-out" ||
          (isFollowed && outcome === "refused") ||
          now - Number(intent.created_at) > REMOVING_MS;
    const failure = `The server "${intent.server_id}" did not get \`${intent.event}\``;
    const fields = { workspaceId: intent.workspace_id, attempts: intent.attempts };
    if (isLast) core.options.logger.warn(`${failure}, and it is given up. ${reason}`, fields);
    if (isLast) return false;
    if (intent.attempts === 1 && outcome !== "signed-out") {
      core.options.logger.warn(`${failure}, and it will be sent again. ${reason}`, fields);
    }
    const due_at = now + backoffMs(intent.attempts);
    await intents.update(intent, { leased_until: 0, due_at });
    this.lookAt(due_at);
    return true;
  }
}
