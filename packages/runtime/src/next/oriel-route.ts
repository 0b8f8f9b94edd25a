import { createOriel, type Oriel } from "../create-oriel.ts";
import type { OrielOptions } from "../options.ts";
import { withPolicyInPage } from "./policy-in-page.ts";

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "OPTIONS";

export interface OrielRoute extends Record<Method, Oriel["fetch"]> {
  /** The runtime behind the handlers, which this starts if no request has. */
  runtime(): Promise<Oriel>;
}

/** The one runtime under a base path, however often Next.js evaluates the module that asks for it. */
class SharedRuntime {
  options: OrielOptions;
  private isStopping = false;
  private current?: { options?: OrielOptions; oriel: Promise<Oriel> };

  constructor(options: OrielOptions) {
    this.options = options;
    // `next start` waits for every response before it exits, and a page's event stream ends only with the runtime.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      // A first listener would keep the signal from ending the process.
      if (process.listenerCount(signal) > 0) process.once(signal, () => this.stop());
    }
  }

  async fetch(request: Request): Promise<Response> {
    const response = await (await this.get()).fetch(request);
    // Or the page's retries would keep their connection, and so the process, alive.
    if (this.isStopping) response.headers.set("connection", "close");
    return withPolicyInPage(response);
  }

  get(): Promise<Oriel> {
    const { options } = this;
    if (this.current?.options === options) return this.current.oriel;
    const next: NonNullable<typeof this.current> = { options, oriel: this.close().then(() => createOriel(options)) };
    // The database may be back for the next request.
    next.oriel.catch(() => delete next.options);
    this.current = next;
    return next.oriel;
  }

  private stop(): Promise<void> {
    this.isStopping = true;
    return this.close();
  }

  private async close(): Promise<void> {
    const oriel = await this.current?.oriel.catch(() => undefined);
    await oriel?.close();
  }
}

// On the global object, since each bundle and each hot reload has its own copy of this module.
const SHARED = Symbol.for("oriel.routes");
const scope = globalThis as { [SHARED]?: Map<string, SharedRuntime> };

/**
 * Handlers for a catch-all route of Next.js. The runtime starts at the first request, because `next build` imports
 * every route, on a machine that may have neither the database nor the keys.
 */
export function createOrielRoute(options: OrielOptions): OrielRoute {
  const key = options.basePath ?? "/api/oriel";
  scope[SHARED] ??= new Map();
  const shared = scope[SHARED].get(key) ?? new SharedRuntime(options);
  scope[SHARED].set(key, shared);
  // In development this is an edit. In production it is a second bundle with the same code.
  if (process.env.NODE_ENV !== "production") shared.options = options;

  const runtime = () => shared.get();
  const handle = (request: Request) => shared.fetch(request);
  return { GET: handle, POST: handle, PUT: handle, PATCH: handle, DELETE: handle, OPTIONS: handle, runtime };
}
