import { hash } from "node:crypto";

/** Stored keys are made with this, so its output must never change. */
export const digest = (...parts: unknown[]) => hash("sha256", JSON.stringify(parts), "base64url");
