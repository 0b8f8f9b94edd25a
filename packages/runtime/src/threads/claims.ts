import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "@oriel/app-kit";
import type { Processes } from "@oriel/app-kit/internal/database";
import { catchError, first, firstValueFrom, of, Subject, timeout } from "rxjs";
import { isProcessLost, Remote } from "../common/remote.ts";

/** A process that lives and does not answer in this time is taken to be running still. */
const ANSWER_MS = 2000;
/** A run's last save is tried again after each of these. */
const RETRY_DELAYS_MS = [1000, 2000, 4000, 8000, 15_000, 30_000, 60_000, 60_000, 60_000, 60_000];

const processOf = (claim: string) => claim.split(" ")[0] ?? "";

/**
 * A run marks its thread with a claim, and its last save removes that. A claim outlasts a crash or a failed save, so
 * only the process that made it knows whether it still counts.
 */
export class Claims {
  private readonly held = new Set<string>();
  /** For each run that has ended unsaved: tries again, and says whether that is the end of it. */
  private readonly owed = new Map<string, () => Promise<boolean>>();
  private readonly released = new Subject<string>();
  private readonly processes: Processes;
  private readonly remote: Remote<string, boolean>;
  private readonly releases: Remote<string, string>;

  constructor(services: { processes: Processes; logger: Logger }) {
    this.processes = services.processes;
    this.remote = new Remote(services, "claims", async (claim) => {
      await this.settle(claim);
      return this.held.has(claim);
    });
    this.releases = new Remote(services, "releases", (claim) =>
      this.held.has(claim) ? this.released.pipe(first((ended) => ended === claim)) : of(claim),
    );
  }

  make(): string {
    const claim = `${this.processes.id} ${randomUUID()}`;
    this.held.add(claim);
    return claim;
  }

  release(claim: string, saveAgain?: () => Promise<boolean>): void {
    this.held.delete(claim);
    if (saveAgain) {
      this.owed.set(claim, saveAgain);
      void this.keepSettling(claim);
    }
    this.released.next(claim);
  }

  /** The process whose run still has this claim. Asking makes it save what it owes. */
  async holderOf(claim: string): Promise<string | undefined> {
    const processId = processOf(claim);
    if (!(await this.processes.isAlive(processId))) return undefined;
    const isHeld = this.remote.ask(processId, claim).pipe(
      timeout({ first: ANSWER_MS, with: () => of(true) }),
      catchError((error) => (isProcessLost(error) ? this.processes.isAlive(processId) : Promise.reject(error))),
    );
    return (await firstValueFrom(isHeld)) ? processId : undefined;
  }

  /** Settles when the claim's process lets go of it, or is lost. */
  async whenReleased(claim: string): Promise<void> {
    const processId = processOf(claim);
    if (!(await this.processes.isAlive(processId))) return;
    await firstValueFrom(this.releases.ask(processId, claim)).catch((error) => {
      if (!isProcessLost(error)) throw error;
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.owed.keys()].map((claim) => this.settle(claim)));
    this.owed.clear();
  }

  private async settle(claim: string): Promise<void> {
    if (await this.owed.get(claim)?.()) this.owed.delete(claim);
  }

  private async keepSettling(claim: string): Promise<void> {
    for (const delay of RETRY_DELAYS_MS) {
      if (!this.owed.has(claim)) return;
      await sleep(delay, undefined, { ref: false });
      await this.settle(claim);
    }
    this.owed.delete(claim);
  }
}
