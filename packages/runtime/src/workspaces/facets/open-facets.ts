import type { ApiEnv } from "@oriel/app-kit/internal/http";
import type { Hono } from "hono";
import { gatheredEvents } from "../../http/gathered-events.ts";
import { privateJson } from "../../http/responses.ts";
import { ownerIdIn, ownerIdOf, workspaceIdOf } from "../../membership.ts";
import type { FacetList } from "../../wire/index.ts";
import type { AppDirectory } from "../apps/app-directory.ts";
import type { Core } from "../core.ts";
import type { Spaces } from "../members/spaces.ts";
import type { Pace } from "../pacer.ts";
import { Facets } from "./facets.ts";
import { Waker } from "./waker.ts";

interface FacetParts {
  core: Core;
  spaces: Spaces;
  directory: AppDirectory;
  scoped: Hono<ApiEnv>;
  pace: Pace;
}

interface Parting {
  workspaceId: string;
  userId?: string;
}

export function openFacets({
  core: { partners, pages, options, database },
  spaces,
  directory,
  scoped,
  pace,
}: FacetParts) {
  const { logger } = options;
  const send = gatheredEvents("facet events", database.processes, pages);
  const facets = new Facets({ pace, logger, notify: (owners) => send({ type: "facets-changed" }, owners) });
  const waker = new Waker({
    partners,
    pace,
    logger,
    onAwake(user, server) {
      // Its counts are then on their way before the page asks again.
      if (server) facets.list(user, [server]);
      facets.tell([ownerIdOf(user)]);
    },
  });

  scoped.get("/facets", async ({ var: { user } }) => {
    const [{ servers, isAll }, positions] = await Promise.all([waker.awake(user), directory.positions(user)]);
    servers.sort((a, b) => (positions.get(a.id) ?? 0) - (positions.get(b.id) ?? 0));
    const list = facets.list(user, servers);
    return privateJson({ ...list, isLoading: list.isLoading || !isAll } satisfies FacetList);
  });

  // No process may go on reading counts in the name of somebody who has left.
  const partings = database.processes.channel<Parting>("facet viewers");
  const forget = ({ workspaceId, userId }: Parting) =>
    facets.forget((ownerId) =>
      userId === undefined ? workspaceIdOf(ownerId) === workspaceId : ownerId === ownerIdIn(workspaceId, userId),
    );
  partings.listen(forget);
  for (const name of ["member-removed", "workspace-removed"] as const) {
    spaces.on(name, (parting) => {
      forget(parting);
      partings.send(parting);
    });
  }

  return {
    close() {
      waker.close();
      facets.close();
    },
  };
}
