import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** All of it must be JSON. The last four are added to the options of each service. */
export interface ProductOptions {
  database: string;
  port?: number;
  /** A folder of static files. */
  pages?: string;
  oriel?: object;
  workspaces?: object;
  canvas?: object;
  app?: object;
}

export interface ProcessOptions {
  heapMiB?: number;
  /** Another program that speaks to its parent as `product-main.js` does. */
  main?: string;
  /** Gets what kills the process. The default runs it when the test ends; in `beforeAll`, keep it for `afterAll`. */
  cleanUp?: (kill: () => Promise<void>) => void;
}

/** Starts a process that loads the packages, and touches no database until it is told to `serve`. */
export function forkProduct({ heapMiB, main, cleanUp = onTestFinished }: ProcessOptions = {}) {
  const child = fork(main ?? join(import.meta.dirname, "product-main.js"), {
    execArgv: heapMiB ? [`--max-old-space-size=${heapMiB}`] : [],
    env: { ...process.env, NODE_ENV: "production" },
    silent: true,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream!.on("data", (chunk) => (output += chunk));
  /** The exit code, or the signal. */
  const exited = once(child, "close").then(([code, signal]) => (code ?? signal) as number | string);
  const nextMessage = () =>
    Promise.race([
      once(child, "message").then(([message]) => message as string),
      exited.then((how) => Promise.reject(new Error(`The product ended (${how}):\n${output}`))),
    ]);
  const loaded = nextMessage();
  loaded.catch(() => {});

  async function kill() {
    child.kill("SIGKILL");
    await exited;
  }
  cleanUp(kill);

  return {
    async serve(options: ProductOptions) {
      await loaded;
      child.send(options);
      const url = await nextMessage();
      // A turn waits only briefly for a partner's first answer, and on a loaded machine would go on without its tools.
      if (Object(options.oriel).servers?.partner) {
        const headers = { "x-user": "ann", "content-type": "application/json" };
        await (await fetch(`${url}/api/oriel/servers/partner/refresh`, { method: "POST", headers })).text();
      }
      return {
        url,
        port: Number(new URL(url).port),
        child,
        exited,
        kill,
        isAlive: () => child.exitCode === null && child.signalCode === null,
        output: () => output,
        /** Asks as `ann`, unless `user` is another name, or "" for nobody. With a body, it posts JSON. */
        request: (path: string, { user = "ann", body, method, headers, signal }: any = {}) =>
          fetch(url + path, {
            method: method ?? (body === undefined ? "GET" : "POST"),
            headers: { "content-type": "application/json", ...(user && { "x-user": user }), ...headers },
            body: typeof body === "string" ? body : JSON.stringify(body),
            signal,
          }),
      };
    },
  };
}

/** The runtime with workspaces at /api/oriel, the canvas at /api/canvas and an app at /api/notes, on one database. */
export const startProduct = (options: ProductOptions & ProcessOptions) => forkProduct(options).serve(options);

export type Product = Awaited<ReturnType<typeof startProduct>>;
