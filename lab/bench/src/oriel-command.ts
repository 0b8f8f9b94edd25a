import { fileURLToPath } from "node:url";

export const ORIEL = fileURLToPath(new URL("../../../scripts/oriel.js", import.meta.url));
