import { randomUUID } from "node:crypto";
import type { Logger, User } from "@oriel/app-kit";
import { keyOfUser, shuttingDown } from "@oriel/app-kit/internal";
import type { Channel, Processes } from "@oriel/app-kit/internal/database";
import { untraced } from "@oriel/app-kit/internal/operate";
import { digest } from "../common/digest.ts";
import type { Inspector } from "../inspect/inspector.ts";
import { ownerIdOf } from "../membership.ts";
import type { SignIns } from "../sign-in/sign-ins.ts";
import type { PageEvent } from "../wire/index.ts";
import { AttachedServer } from "./attached-server.ts";
import { ProductServers, type ServersOption, type ThreadContext } from "./config/product-servers.ts";
import { type ServerConfig, userCallback } from "./config/server-config.ts";
import type { ServerEntry } from "./config/server-entries.ts";
import { ProcessLimit } from "./connections/process-limit.ts";
import { type Held, HeldPartners } from "./held-partners.ts";
import { Partner } from "./partner.ts";
import type { PartnerOptions } from "./partner-options.ts";
import { Farewells } from "./sessions/farewells.ts";
import { rejoin } from "./sessions/rejoin.ts";
import { loanOf, type Sessions } from "./sessions/sessions.ts";

const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 60_000;
const MAX_APPS_AT_A_GLANCE = 16;

export type { ServersOption, ThreadContext };

interface PartnersOptions extends Pick<PartnerOptions, "extensions"> {
  servers: ServersOption;
  signIns: SignIns;
  /** Absent for a database that ends with the process. */
  sessions?: Sessions;
  processes: Processes;
  inspector?: Inspector;
  logger: Logger;
  /** `userIds` is absent when the event is for everybody. */
  notify(event: PageEvent, userIds?: Iterable<string>): void;
}

const isBareAddress = (config: ServerConfig) => "url" in config && !config.headers && !config.url.includes("?");

/** Finds the servers of a user's thread, and keeps one `Partner` for each server and credential. */
export class Partners {
  /** The apps of the user's workspace, or the one that is named. Workspaces set it. */
  installed?: (user: User, only?: string) => Promise<ServerEntry[]>;
  /** Hears of each server that a user is about to use. Workspaces set it. */
  onUse?: (user: User, server: AttachedServer) => void;
  private readonly held: HeldPartners;
  private readonly refreshes: Channel<{ id: string; ownerId?: string }>;
  private readonly product: ProductServers;
  /** By user and server: a partner that they waited for in vain. New credentials would otherwise mean a new wait. */
  private readonly outwaited = new Map<string, Partner>();
  private readonly processes = new ProcessLimit();
  private isClosed = false;
  private readonly sweeper = setInterval(() => this.closeIdle(), SWEEP_MS).unref();
  private readonly options: PartnersOptions;

  constructor(options: PartnersOptions) {
    this.options = options;
    const { sessions, signIns, processes } = options;
    const entriesOf = (user: User, serverId: string) => this.entriesOf({ user, threadId: "" }, serverId);
    this.held = new HeldPartners(processes, sessions && new Farewells({ sessions, signIns, entriesOf }));
    this.refreshes = processes.channel("server refreshes");
    this.refreshes.listen(({ id, ownerId }) => this.refreshHere(id, ownerId));
    this.product = new ProductServers(options.servers, options.logger);
    if (typeof options.servers === "function") return;
    for (const [id, config] of Object.entries(options.servers)) this.fix(id, config);
  }

  /** All of a thread's servers. Waits, for all at once and briefly, only for those that nobody has contacted before. */
  async contacted(context: ThreadContext): Promise<AttachedServer[]> {
    return this.afterFirstContact(context, await this.attach(context, await this.entriesOf(context)));
  }

  /** Like `contacted`, for a page that is only loading. Of a workspace's many apps it gives those in use already. */
  async glance(context: ThreadContext): Promise<AttachedServer[]> {
    const entries = await this.entriesOf(context);
    const apps = entries.filter(({ config }) => config.terms);
    if (apps.length <= MAX_APPS_AT_A_GLANCE)
      return this.afterFirstContact(context, await this.attach(context, entries));
    const own = entries.filter(({ config }) => !config.terms);
    const servers = await Promise.all([this.attach(context, own), this.known(context, apps)]);
    return this.afterFirstContact(context, servers.flat());
  }

  private async afterFirstContact(context: ThreadContext, servers: AttachedServer[]): Promise<AttachedServer[]> {
    for (const server of servers) this.onUse?.(context.user, server);
    const waits = servers
      .filter(({ partner }) => !partner.hasAnswered)
      .map(async ({ id, partner }) => {
        const key = `${id} ${ownerIdOf(context.user)}`;
        if (this.outwaited.get(key)?.hasAnswered === false) return;
        await partner.firstContact;
        if (!partner.hasAnswered && !partner.failure) this.outwaited.set(key, partner);
      });
    await Promise.all(waits);
    await rejoin(this.options.sessions, context.user, servers);
    return servers;
  }

  async one(context: ThreadContext, serverId: string): Promise<AttachedServer | undefined> {
    const [server] = await this.attach(context, await this.entriesOf(context, serverId));
    if (!server) return undefined;
    this.onUse?.(context.user, server);
    await rejoin(this.options.sessions, context.user, [server]);
    return server;
  }

  /** Those of these servers that are connected or connecting for this user already. It contacts none. */
  async known(context: ThreadContext, entries?: ServerEntry[]): Promise<AttachedServer[]> {
    return this.attach(context, entries ?? (await this.entriesOf(context)), { isHeldOnly: true });
  }

  /** Closes everybody's connections to one endpoint. */
  dismiss(endpointKey: string): Promise<void> {
    const endpoint = digest(endpointKey);
    return this.held.part({ kind: "endpoint", endpoint }, { endpoint });
  }

  async configOf(context: ThreadContext, serverId: string): Promise<ServerConfig | undefined> {
    return (await this.entriesOf(context, serverId))[0]?.config;
  }

  /** Gives every thread this server, in place of any that was fixed under the same id. */
  async add(id: string, config: ServerConfig): Promise<void> {
    if (this.isClosed) throw shuttingDown();
    void this.unfix(this.product.fixed.get(id));
    const shared = this.fix(id, config);
    this.options.notify({ type: "server-changed", serverId: id });
    await shared?.partner.firstContact;
  }

  /** Settles when the calls under way have ended. */
  async remove(id: string): Promise<boolean> {
    const removed = this.product.fixed.get(id);
    if (!this.product.fixed.delete(id)) return false;
    this.options.notify({ type: "server-changed", serverId: id });
    await this.unfix(removed);
    return true;
  }

  /** For one owner or for all, in every process. Settles when this one has listed the tools. */
  refresh(id: string, ownerId?: string): Promise<void> {
    this.refreshes.send({ id, ownerId });
    return this.refreshHere(id, ownerId);
  }

  /** Closes the connections that carry this user's tokens. */
  closeSignedIn(ownerId: string, serverId: string): Promise<void> {
    return this.held.part({ kind: "signed-out", ownerId, serverId }, { ownerIds: [ownerId], server_id: serverId });
  }

  /** Closes the connections through which others use this sign-in. */
  closeBorrowed(signInId: string): Promise<void> {
    return this.held.part({ kind: "borrowed", signInId }, { sign_in_id: loanOf(signInId) });
  }

  /** Ends these owners' sessions and processes, and closes the servers that were made for them. */
  closeOwned(owners: Set<string>): Promise<void> {
    const ownerIds = [...owners];
    return this.held.part({ kind: "owners", ownerIds }, { ownerIds });
  }

  /** Lets go of the connections of a sign-in whose place another has taken. */
  retireSignIn(signInId: string): void {
    this.held.part({ kind: "replaced", signInId }, { sign_in_id: signInId }).catch(this.report);
  }

  /** Stored sessions go on, for the other processes and for the next. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.sweeper);
    await this.held.close();
  }

  private async refreshHere(id: string, ownerId?: string): Promise<void> {
    const isWanted = ({ entry, isShared, partner }: Held) =>
      entry.id === id && (!ownerId || isShared || partner.users.has(ownerId));
    await Promise.all([...this.held.values()].filter(isWanted).map(({ partner }) => partner.refresh(ownerId)));
  }

  /** Its sessions end too, unless a server in its place goes on with them. */
  private async unfix(fixed: ServerEntry | undefined): Promise<void> {
    const released = await this.held.release(({ entry }) => entry === fixed, "drain");
    if (!fixed || this.isClosed) return;
    const urlOf = (entry?: ServerEntry) => entry && "url" in entry.config && entry.config.url;
    if (urlOf(fixed) === urlOf(this.product.fixed.get(fixed.id))) return;
    for (const { scopeId: scope } of released) {
      if (scope) await this.held.endSessions({ scope }, released).catch(this.report);
    }
  }

  private fix(id: string, config: ServerConfig): Held | undefined {
    const entry = { id, config, endpointKey: randomUUID() };
    this.product.fixed.set(id, entry);
    return userCallback(config)
      ? undefined
      : this.hold(entry.endpointKey, entry, { credential: this.options.signIns.anonymous(id, config) });
  }

  /** The product's own entry comes before an installed one with the same id. */
  async entriesOf(context: ThreadContext, only?: string): Promise<ServerEntry[]> {
    if (!this.installed) return this.productEntries(context, only);
    const [own, installed] = await Promise.all([
      this.productEntries(context, only),
      this.installed(context.user, only),
    ]);
    const ownIds = new Set(own.map(({ id }) => id));
    return [...own, ...installed.filter(({ id }) => !ownIds.has(id))];
  }

  productEntries(context: ThreadContext, only?: string): Promise<ServerEntry[]> {
    return this.product.entriesOf(context, only);
  }

  async attach(
    { user }: ThreadContext,
    entries: ServerEntry[],
    { isHeldOnly = false } = {},
  ): Promise<AttachedServer[]> {
    const wereFixed = new Set(entries.filter((entry) => this.product.fixed.get(entry.id) === entry));
    const credentials = await this.options.signIns.of(user, entries);
    if (this.isClosed) throw shuttingDown();
    let userKey: string | undefined;
    // One that was removed meanwhile must not be connected again.
    const current = entries.filter((entry) => !wereFixed.has(entry) || this.product.fixed.get(entry.id) === entry);
    return current.flatMap((entry) => {
      const { id, config, endpointKey, mistake } = entry;
      const credential = credentials(id, config);
      const isMade = userCallback(config) !== undefined && !mistake;
      if (isMade) userKey ??= keyOfUser(user);
      const isPersonal = isMade || credential?.signIn !== undefined;
      const key = isPersonal ? JSON.stringify([endpointKey, isMade && userKey, credential?.signIn?.id]) : endpointKey;
      if (isHeldOnly && !this.held.has(key)) return [];
      const { partner, attached } =
        this.held.get(key) ??
        this.hold(key, entry, {
          credential,
          user: isPersonal ? user : undefined,
          chosenFor: wereFixed.has(entry) || isBareAddress(config) ? undefined : ownerIdOf(user),
        });
      partner.users.set(ownerIdOf(user), Date.now());
      partner.signIn = credential?.signIn;
      if (!attached.has(entry)) attached.set(entry, new AttachedServer(id, config, partner));
      return attached.get(entry) as AttachedServer;
    });
  }

  private hold(
    key: string,
    entry: ServerEntry,
    whose: Pick<PartnerOptions, "credential" | "user" | "chosenFor">,
  ): Held {
    const { logger, inspector, extensions } = this.options;
    const { id: serverId, config, mistake } = entry;
    const isShared = !whose.user && this.product.fixed.get(serverId) === entry;
    const notify = (event: PageEvent, owner?: string) =>
      this.options.notify(
        event,
        owner !== undefined ? [owner] : isShared ? undefined : (this.held.get(key)?.partner.users.keys() ?? []),
      );
    const services = { inspector, extensions, processes: this.processes, logger, notify };
    const sessions = this.options.sessions?.scopeOf({ entry, ...whose });
    const partner = new Partner({ serverId, config, mistake, sessions, ...whose, ...services });
    const ownerId = whose.user && ownerIdOf(whose.user);
    const held = { partner, entry, isShared, ownerId, ...whose, scopeId: sessions?.id, attached: new WeakMap() };
    this.held.set(key, held);
    return held;
  }

  private readonly report = (error: unknown): void => {
    if (!this.isClosed) this.options.logger.error("Ending partners' sessions failed.", { error });
  };

  private closeIdle(): void {
    const cutoff = Date.now() - IDLE_MS;
    this.held
      .release(({ partner, isShared }) => !partner.closeIdle(cutoff) && !isShared, "close")
      .then((released) => untraced(() => this.held.endSessions({ unusedSince: cutoff }, released)))
      .catch(this.report);
    for (const [key, { hasAnswered, users }] of this.outwaited)
      if (hasAnswered || users.size === 0) this.outwaited.delete(key);
    this.product.forget(cutoff);
  }
}
