import { OrielError, type User } from "@oriel/app-kit";
import type { Core, Workspaces } from "./core.ts";
import type { Spaces } from "./members/spaces.ts";
import { openWorkspaces } from "./open-workspaces.ts";
import { parseWorkspacesOptions, type WorkspacesOptions } from "./options.ts";

export type { CatalogueEntry } from "./apps/server-json.ts";
export type { WorkspacesOptions };

export interface WorkspaceControls extends Workspaces {
  /** Asks `membership` again about everybody who has a page open or a turn running, in any process, and shuts out those who have lost access. */
  refresh(): Promise<void>;
  /** Deletes all that belongs to a workspace. Its apps are told in the name of `user`, who need not be a member. */
  remove(workspaceId: string, user: User): Promise<void>;
}

/** The `workspaces` option of `createOriel`. */
export function workspaces(given: WorkspacesOptions = {}): WorkspaceControls {
  const options = parseWorkspacesOptions(given);
  let opened: Spaces | undefined;
  function spaces(): Spaces {
    if (opened) return opened;
    throw new OrielError("invalid_option", "These workspaces have not been given to `createOriel` yet.");
  }
  return {
    async open(core) {
      const parts = await openWorkspaces(core as Core, options);
      opened = parts.spaces;
      return parts;
    },
    refresh: async () => spaces().recheckEverywhere(),
    remove: async (workspaceId, user) => spaces().removeById(workspaceId, user),
  };
}
