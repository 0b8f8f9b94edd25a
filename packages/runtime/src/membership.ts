import type { User } from "@oriel/app-kit";
import type { WorkspaceSummary } from "./wire/index.ts";

/** A workspace as one of its members has it. */
export interface Workspace extends WorkspaceSummary {
  /** The same for all its members, and for all its life. A slug is neither. */
  id: string;
}

/** A symbol, so that no field of the product's user can pass for it, and a copy made by spreading keeps it. */
const MEMBERSHIP = Symbol("workspace");
/** A control character that PostgreSQL can store. */
const MARK = "\u001f";

/** The workspace in which a user is acting, or `undefined` on the plain routes. */
export function workspaceOf(user: User): Workspace | undefined {
  return (user as { [MEMBERSHIP]?: Workspace })[MEMBERSHIP];
}

export function inWorkspace(user: User, workspace: Workspace): User {
  return Object.assign({ ...user }, { [MEMBERSHIP]: Object.freeze(workspace) });
}

export const ownerIdIn = (workspaceId: string, userId: string) => `${MARK}${workspaceId}${MARK}${userId}`;

/** No user's id is empty, so this is no one owner's. */
export const everybodyIn = (workspaceId: string) => ownerIdIn(workspaceId, "");

/**
 * Whose a thread, view, sign-in, connection or stream is. One person is a different owner in each workspace, so
 * every check of ownership is also a check of the workspace.
 */
export function ownerIdOf(user: User): string {
  const workspace = workspaceOf(user);
  if (workspace) return ownerIdIn(workspace.id, user.id);
  return user.id.startsWith(MARK) ? ownerIdIn("", user.id) : user.id;
}

export function workspaceIdOf(ownerId: string): string | undefined {
  return (ownerId.startsWith(MARK) && ownerId.split(MARK)[1]) || undefined;
}

/** The product's own id for an owner. */
export function userIdOf(ownerId: string): string {
  return ownerId.startsWith(MARK) ? ownerId.slice(ownerId.indexOf(MARK, 1) + 1) : ownerId;
}

/** For `JSON.stringify`, since a product's user may hold one. */
export const bigintsAsText = (_: string, value: unknown) => (typeof value === "bigint" ? String(value) : value);

/** A user with their workspace, for another process. A product's user can hold a token, so seal it. */
export function packUser(user: User): string {
  const workspace = workspaceOf(user);
  try {
    return JSON.stringify({ user, workspace }, bigintsAsText);
  } catch {
    // The product's object holds a cycle.
    return JSON.stringify({ user: { id: user.id }, workspace });
  }
}

export function unpackUser(packed: string): User {
  const { user, workspace } = JSON.parse(packed);
  return workspace ? inWorkspace(user, workspace) : user;
}
