import type { User } from "@oriel/app-kit";
import { workspaceOf } from "../../membership.ts";
import type { AttachedServer } from "../../partners/attached-server.ts";
import type { Partner } from "../../partners/partner.ts";
import type { PageEvent } from "../../wire/index.ts";
import type { Core } from "../core.ts";
import type { Pace } from "../pacer.ts";
import type { Courier } from "./courier.ts";
import { keyOf, type Lane, laneOf } from "./intents.ts";
import { backoffMs, mayListen, sendEvent } from "./send-event.ts";

interface Greeting {
  isDone: boolean;
  isUnderWay: boolean;
  attempts: number;
  notBefore: number;
  watched: WeakSet<Partner>;
}

/** Sends `ready` with `resume`, once in this process for each server that a workspace uses. It needs no record. */
export class Greeter {
  private readonly greetings = new Map<string, Greeting>();
  private readonly core: Core;
  private readonly pace: Pace;
  private readonly courier: Courier;

  constructor(core: Core, pace: Pace, courier: Courier) {
    this.core = core;
    this.pace = pace;
    this.courier = courier;
  }

  /** Called whenever a member uses a server, so it costs a look-up once there is nothing to do. */
  meet(user: User, server: AttachedServer): void {
    // Every user has a workspace, so a server that takes no events must not get a watcher for each.
    if (!workspaceOf(user) || !mayListen(server)) return;
    const greeting = this.of(laneOf(user, server.id));
    if (greeting.isDone) return;
    // A new partner is a new credential, such as the sign-in for which `ready` was waiting.
    const isNew = this.watch(user, server);
    if (isNew || Date.now() >= greeting.notBefore) this.greet(greeting, user, server, isNew);
  }

  /** Tries again when the server connects or its tools change. Says whether that is news. */
  watch(user: User, server: AttachedServer): boolean {
    const { partner } = server;
    const greeting = this.of(laneOf(user, server.id));
    if (greeting.watched.has(partner)) return false;
    const hear = (event: PageEvent) => {
      if (greeting.isDone) partner.watchers.delete(hear);
      else if (event.type !== "list-changed" || event.list === "tools") this.greet(greeting, user, server, true);
    };
    greeting.watched.add(partner);
    partner.watchers.add(hear);
    return true;
  }

  markDone(lane: Lane): void {
    this.of(lane).isDone = true;
  }

  forget(lane: Lane): void {
    this.markDone(lane);
    this.greetings.delete(keyOf(lane));
  }

  private of(lane: Lane): Greeting {
    const key = keyOf(lane);
    const greeting = this.greetings.get(key) ?? {
      isDone: false,
      isUnderWay: false,
      attempts: 0,
      notBefore: 0,
      watched: new WeakSet(),
    };
    this.greetings.set(key, greeting);
    return greeting;
  }

  private greet(greeting: Greeting, user: User, server: AttachedServer, isUrgent: boolean): void {
    const { traits, failure, isSignedOut } = server.partner;
    if (greeting.isUnderWay || !traits || failure || isSignedOut || !mayListen(server)) return;
    const { core } = this;
    const resume = async (closing: AbortSignal) => {
      // It may have been removed while this waited.
      if (greeting.isDone || !(await core.partners.configOf({ user, threadId: "" }, server.id))) return undefined;
      return sendEvent(core, server, user, { event: "ready", reason: "resume" }, closing);
    };
    greeting.isUnderWay = true;
    void this.pace(() => this.courier.after(laneOf(user, server.id), { user, isUrgent }, resume)).then((sent) => {
      greeting.isUnderWay = false;
      greeting.isDone ||= sent?.outcome === "delivered";
      greeting.notBefore = sent?.outcome === "unwanted" ? Infinity : Date.now() + backoffMs(++greeting.attempts);
      if (sent?.outcome !== "refused" || greeting.attempts > 1) return;
      core.options.logger.warn(
        `The server "${server.id}" did not get \`ready\`, and it will be sent again. ${sent.reason}`,
      );
    });
  }
}
