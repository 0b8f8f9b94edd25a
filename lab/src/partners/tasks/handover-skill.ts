import { hash } from "node:crypto";
import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

export const SKILL_URI = "skill://shift-handover/SKILL.md";

const frontmatter = { name: "shift-handover", description: "How to write the handover note at the end of a shift." };

const text = `---
name: ${frontmatter.name}
description: ${frontmatter.description}
---

1. Call list_tasks.
2. Lead with the urgent tasks, then the other open ones, each with its number.
3. End with how many were done. Do not list those.
`;

const digest = `sha256:${hash("sha256", text, "hex")}`;
const entry = { uri: SKILL_URI, frontmatter, resources: [{ uri: SKILL_URI, digest, size: Buffer.byteLength(text) }] };

export function serveSkill(server: McpServer): void {
  const mimeType = "text/markdown";
  server.registerResource(frontmatter.name, SKILL_URI, { mimeType }, () => ({
    contents: [{ uri: SKILL_URI, mimeType, text }],
  }));
  server.server.setRequestHandler("skills/list", { params: z.looseObject({}).optional() }, () => ({
    skills: [entry],
    ttlMs: 0,
    cacheScope: "public",
  }));
}
