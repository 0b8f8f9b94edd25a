import { hash, randomUUID } from "node:crypto";
import type { User } from "@oriel/app-kit";
import { canonicalJson } from "@oriel/app-kit/internal";
import { ownerIdOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import type { View } from "./view-store.ts";

/** The same for equal parts, so that a view is found again with no query. */
export function stableViewId(...parts: unknown[]): string {
  return hash("sha256", canonicalJson(parts), "hex").slice(0, 32);
}

export function newView(user: User, threadId: string | null, server: AttachedServer, resourceUri: string): View {
  const id = server.reusesView ? stableViewId(ownerIdOf(user), threadId, server.id, resourceUri) : randomUUID();
  return { id, ownerId: ownerIdOf(user), threadId, serverId: server.id, serverTitle: server.title, resourceUri };
}
