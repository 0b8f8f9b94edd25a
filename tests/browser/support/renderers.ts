import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

const folderOf = (manifest: string) => dirname(fileURLToPath(manifest));

/** Vite's aliases for each library that draws Oriel: a product has either React, and the built-in viewer has Preact. */
export const RENDERERS = {
  "react-19": {},
  "react-18": {
    react: folderOf(import.meta.resolve("react-18/package.json")),
    "react-dom": folderOf(import.meta.resolve("react-dom-18/package.json")),
  },
  preact: { "react-dom": "preact/compat", react: "preact/compat" },
};

export type Renderer = keyof typeof RENDERERS;
