import type { User } from "@oriel/app-kit";
import type { Channel } from "@oriel/app-kit/internal/database";
import type { Context } from "hono";
import { ownerIdOf, workspaceOf } from "../../membership.ts";
import type { Core } from "../core.ts";
import { accessChanged } from "./access.ts";

/** What members have under way in this process: requests, streams, turns and sessions. */
export class Presence {
  private readonly requests = new Map<User, AbortController>();
  private readonly others: Channel<string[]>;
  private readonly core: Core;

  constructor(core: Core) {
    this.core = core;
    this.others = core.database.processes.channel("cut off");
    this.others.listen((ownerIds) => this.cutOff(new Set(ownerIds)));
  }

  /** Each carries a workspace, and their role as it was when they came. */
  users(): User[] {
    const { pages, runs } = this.core;
    return [...this.requests.keys(), ...pages.users(), ...runs.users()].filter(workspaceOf);
  }

  /** Runs a member's request so that `end` can cut it off, body and all. Says whether that happened. */
  async serve({ req }: Context, user: User, next: () => Promise<void>): Promise<boolean> {
    const cutOff = new AbortController();
    const { raw } = req;
    const signal = AbortSignal.any([raw.signal, cutOff.signal]);
    const body = raw.body?.pipeThrough(new TransformStream(), { signal: cutOff.signal });
    const init = { method: raw.method, headers: raw.headers, body, signal, duplex: "half" };
    req.raw = new Request(raw.url, init);
    this.requests.set(user, cutOff);
    await next().finally(() => this.requests.delete(user));
    return cutOff.signal.aborted;
  }

  /** Ends all that these owners have under way in any process, except the request of `actor`, who is asking for this. */
  end(ownerIds: string[], actor?: User): Promise<void> {
    this.others.send(ownerIds);
    return this.endAgain(ownerIds, actor);
  }

  /** After a request was cut off. It cuts none in other processes, which would then cut ours in turn. */
  async endAgain(ownerIds: string[], actor?: User): Promise<void> {
    const { pages, runs, partners } = this.core;
    const owners = new Set(ownerIds);
    this.cutOff(owners, actor);
    pages.send({ type: "workspaces-changed" }, owners);
    for (const ownerId of owners) pages.end(ownerId);
    await runs.stopAllOf(owners);
    await partners.closeOwned(owners);
  }

  private cutOff(owners: Set<string>, actor?: User): void {
    for (const [user, request] of this.requests) {
      if (user !== actor && owners.has(ownerIdOf(user))) request.abort(accessChanged());
    }
  }
}
