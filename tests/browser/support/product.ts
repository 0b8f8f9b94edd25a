import { extname } from "node:path";
import { createOriel, type OrielOptions } from "@oriel/runtime";
import type { Script } from "@oriel/runtime/testing";
import express from "express";
import { trusting } from "../../../packages/runtime/test/support/trusting.ts";
import { gatedModel } from "./gated-model.ts";
import { serve } from "./loopback.ts";

export interface ProductOptions extends Partial<Omit<OrielOptions, "model">> {
  script: Script;
  /** The page's own Content-Security-Policy. */
  pageCsp?: string;
}

const quiet = { info() {}, warn() {}, error() {} };

/** A product on loopback: its page, a private route and the runtime. The `user` cookie is its login. */
export async function startProduct(
  files: Map<string, string | Uint8Array>,
  { script, pageCsp, ...rest }: ProductOptions,
) {
  const model = gatedModel(script);
  const oriel = await createOriel({
    model,
    database: ":memory:",
    shutdownGraceMs: 0,
    logger: quiet,
    identify: (request: Request) => {
      const id = /user=(\w+)/.exec(request.headers.get("Cookie") ?? "")?.[1];
      return id ? { id, name: id } : null;
    },
    ...rest,
    servers: trusting(rest.servers),
  } as OrielOptions);

  /** Every request that reached the product, as "METHOD /path". */
  const requests: string[] = [];
  const app = express();
  app.use((req, _res, next) => {
    requests.push(`${req.method} ${req.path}`);
    next();
  });
  app.use(oriel.express());
  app.use("/private", (_req, res) => res.set("Access-Control-Allow-Origin", "*").send("private"));
  app.use((req, res, next) => {
    const path = /^\/($|shell\b)/.test(req.path) ? "/index.html" : req.path;
    const file = files.get(path);
    if (file === undefined) return next();
    if (pageCsp) res.set("Content-Security-Policy", pageCsp);
    res.type(extname(path)).send(Buffer.from(file));
  });
  const server = await serve(app);

  return {
    ...server,
    model,
    requests,
    async close() {
      model.resume();
      server.close();
      await oriel.close();
    },
  };
}

export type Product = Awaited<ReturnType<typeof startProduct>>;
