import { extname, join } from "node:path";
import { type CanvasServerOptions, createCanvasServer } from "@oriel/canvas/server";
import express from "express";
import { build } from "vite";
import { serve } from "../support/loopback.ts";
import { RENDERERS, type Renderer } from "../support/renderers.ts";

const USER = { id: "analyst", name: "Analyst" };

/** A development build, so that StrictMode mounts twice and React's warnings are seen. */
async function buildPage(renderer: Renderer): Promise<Map<string, string | Uint8Array>> {
  const { output }: any = await build({
    root: join(import.meta.dirname, "page"),
    base: "./",
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"development"' },
    resolve: {
      conditions: ["oriel-source", "browser", "module"],
      alias: RENDERERS[renderer],
    },
    build: { write: false, minify: false, reportCompressedSize: false, cssTarget: "chrome130" },
  });
  return new Map(output.map((file: any) => [`/${file.fileName}`, file.code ?? file.source]));
}

/** A product on loopback whose page, at `/<renderer>/`, is one canvas. It has no socket, so the page polls. */
export async function startProduct(options: Pick<CanvasServerOptions, "datasets" | "limits">) {
  const pages = new Map<Renderer, ReturnType<typeof buildPage>>();
  const canvas = await createCanvasServer({
    identify: () => USER,
    database: ":memory:",
    urlOf: (id) => `https://product.example/dashboards/${id}`,
    widgets: {
      tally: { description: "Counts the rows." },
      fragile: { description: "Throws until it is mended." },
      absent: { description: "Has no component on the page." },
    },
    ...options,
  });
  const app = express().use(canvas.express());
  app.use("/:renderer", async (req, res, next) => {
    const renderer = req.params.renderer as Renderer;
    if (!pages.has(renderer)) pages.set(renderer, buildPage(renderer));
    const path = req.path === "/" ? "/index.html" : req.path;
    const file = (await pages.get(renderer))?.get(path);
    return file === undefined ? next() : res.type(extname(path)).send(Buffer.from(file));
  });
  const server = await serve(app);
  return {
    url: server.url,
    api: canvas.as(USER),
    async close() {
      server.close();
      await canvas.close();
    },
  };
}
