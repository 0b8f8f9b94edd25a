import { join } from "node:path";
import { build } from "vite";
import { RENDERERS } from "./renderers.ts";

/** StrictMode mounts twice only in React's development builds. */
export type ReactBuild = "19" | "19-development" | "18-development";

/** Builds the product's page, and returns its files by path. */
export async function buildPage(react: ReactBuild, folder = "page"): Promise<Map<string, string | Uint8Array>> {
  const { output }: any = await build({
    root: import.meta.dirname,
    configFile: false,
    logLevel: "error",
    define: {
      "import.meta.env.VITE_PAGE": JSON.stringify(folder),
      "process.env.NODE_ENV": JSON.stringify(react.endsWith("development") ? "development" : "production"),
    },
    resolve: { alias: RENDERERS[react.startsWith("18") ? "react-18" : "react-19"] },
    build: { write: false, reportCompressedSize: false },
  });
  return new Map(output.map((file: any) => [`/${file.fileName}`, file.code ?? file.source]));
}

/** Builds the probe app as one page of HTML. */
export async function buildProbeApp(): Promise<string> {
  const { output }: any = await build({
    configFile: false,
    logLevel: "error",
    build: { write: false, rolldownOptions: { input: join(import.meta.dirname, "probe-app.ts") } },
  });
  return `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<body><h1>Größe 東京</h1><input aria-label="Note"><output></output><script type="module">${output[0].code}</script>`;
}
