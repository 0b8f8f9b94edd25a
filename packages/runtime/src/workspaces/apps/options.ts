import { callable } from "@oriel/app-kit/internal";
import type { Network } from "@oriel/app-kit/internal/address-guard";
import { z } from "zod";
import type { CatalogueSource } from "./app-catalogue.ts";

export interface AppOptions {
  /** The apps that admins may install: `server.json` entries, or paths of JSON or YAML files, or of folders of them. */
  catalogue?: CatalogueSource | CatalogueSource[];
  /** Lets admins install any server by its address. Off by default, since every user is the admin of a private workspace. */
  installByAddress?: boolean;
  /** Host names, or globs, that such a server may reach on a private network and over plain http. The default is none. */
  privateHosts?: string[];
  /** Replaces DNS or fetch for such servers. */
  network?: Network;
}

// What is in an entry is checked later, so that a bad one is dropped alone.
const source = z.custom<CatalogueSource>();

export const appOptions = {
  catalogue: z.preprocess((given) => [given ?? []].flat(), z.array(source)).prefault([]),
  installByAddress: z.boolean().default(false),
  privateHosts: z.array(z.string().min(1)).default([]),
  network: z
    .strictObject({
      fetch: callable<NonNullable<Network["fetch"]>>("a function"),
      resolve: callable<NonNullable<Network["resolve"]>>("a function"),
    })
    .partial()
    .optional(),
};
