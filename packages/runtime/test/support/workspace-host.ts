import { type WorkspacesOptions, workspaces } from "../../src/workspaces/index.ts";
import { clientsOf, startHost } from "./host.ts";

type HostOptions = Omit<NonNullable<Parameters<typeof startHost>[0]>, "workspaces"> & {
  workspaces?: WorkspacesOptions;
};

const anybody: WorkspacesOptions["people"] = { search: () => [], find: ({ id }) => ({ id }) };

/** A runtime with workspaces. `at(slug)` gives the clients of `startHost` under `/w/<slug>`. */
export async function startWorkspaceHost({ workspaces: given, ...options }: HostOptions = {}) {
  const spaces = workspaces({ people: anybody, installByAddress: true, ...given });
  const host = await startHost({ ...options, workspaces: spaces });
  const at = (slug: string) => clientsOf(host.origin, `/w/${slug}`);

  /** By default Ann is its admin and Bob a member. */
  async function createWorkspace(name = "Ops", { admin = "ann", members = ["bob"] } = {}) {
    const { slug } = await host.json("/workspaces", { user: admin, body: { name } });
    for (const id of members) {
      await at(slug).request(`/members/${id}`, { user: admin, method: "PUT", body: { role: "member" } });
    }
    return { slug: slug as string, ...at(slug) };
  }
  return { ...host, spaces, at, createWorkspace };
}
