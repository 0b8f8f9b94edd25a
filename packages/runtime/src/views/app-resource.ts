import { createHash } from "node:crypto";
import type { Client } from "@modelcontextprotocol/client";
import { OrielError, type User } from "@oriel/app-kit";
import { z } from "zod";
import type { AttachedServer } from "../partners/attached-server.ts";
import { APP_MIME_TYPE } from "../partners/connections/connection.ts";
import { requestFailure } from "../partners/failure.ts";
import { cspSchema } from "../sandbox/csp.ts";
import type { AppFailure, AppResource } from "../wire/index.ts";
import type { View } from "./view-store.ts";

/** Long enough for a page that was read ahead to be fetched, and short enough for a new version to show at once. */
const PAGE_MAX_AGE_MS = 5000;

const permission = z.object({}).optional().catch(undefined);

const displayMode = z.enum(["inline", "fullscreen", "pip"]).optional().catch(undefined);

const uiMeta = z.object({
  csp: cspSchema,
  permissions: z
    .object({ camera: permission, microphone: permission, geolocation: permission, clipboardWrite: permission })
    .catch({}),
  prefersBorder: z.boolean().optional().catch(undefined),
  availableDisplayModes: z
    .array(displayMode)
    .transform((modes) => [...new Set(modes)].filter((mode) => mode !== undefined))
    .optional()
    .catch(undefined),
  preferredDisplayMode: displayMode,
});

/** The listing is the second place for an app's metadata. A server need not list the resource, or list at all. */
async function listedMeta(client: Client, uri: string, timeout: number): Promise<unknown> {
  const listing = await client.listResources(undefined, { timeout }).catch(() => undefined);
  return listing?.resources.find((resource) => resource.uri === uri)?._meta?.ui;
}

export interface AppPage {
  resource: AppResource;
  /** The `_meta.ui` that counts, as the server wrote it. */
  meta: unknown;
  listedMeta: unknown;
}

export async function readAppPage(client: Client, uri: string, timeout: number): Promise<AppPage> {
  const hasResources = client.getServerCapabilities()?.resources !== undefined;
  // Some servers answer without having declared the capability, so its lack only explains a failure.
  const explain = (cause: unknown) => {
    if (hasResources) throw cause;
    throw new OrielError("resource_missing", `The server declares no resources capability, so ${uri} cannot be read.`, {
      cause,
    });
  };
  const [{ contents }, listed] = await Promise.all([
    client.readResource({ uri }, { timeout }).catch(explain),
    hasResources ? listedMeta(client, uri, timeout) : undefined,
  ]);
  const item = contents.find((content) => content.uri === uri) ?? contents[0];
  if (!item) throw new OrielError("resource_missing", `The server has no content for ${uri}.`);
  if (item.mimeType?.replace(/[\s"]/g, "").toLowerCase() !== APP_MIME_TYPE) {
    const type = item.mimeType ?? "no type";
    throw new OrielError("resource_type", `${uri} has ${type}, and an app must have ${APP_MIME_TYPE}.`);
  }
  const html = "text" in item ? item.text : Buffer.from(item.blob, "base64").toString();
  const meta = item._meta?.ui ?? listed;
  const hash = createHash("sha256").update(html).digest("hex");
  return { resource: { html, hash, ...uiMeta.parse(Object(meta)) }, meta, listedMeta: listed };
}

/** Reads an app's page, with what it declares that it needs. Views that open together share one read. */
export async function readAppResource(server: AttachedServer, user: User, uri: string): Promise<AppResource> {
  const resource = await server.partner.use(user, ({ client, pages }) => {
    const known = pages.get(uri);
    if (known) return known;
    const page = readAppPage(client, uri, server.timeoutMs).then(({ resource }) => resource);
    pages.set(uri, page);
    const forget = () => pages.get(uri) === page && pages.delete(uri);
    page.then(() => setTimeout(forget, PAGE_MAX_AGE_MS).unref(), forget);
    return page;
  });
  return server.terms?.confinement?.narrow(resource) ?? resource;
}

export function resourceFailure(
  { serverTitle, resourceUri }: Pick<View, "serverTitle" | "resourceUri">,
  error: unknown,
): AppFailure {
  const code = OrielError.isInstance(error) ? error.code : "";
  const { message } = requestFailure(serverTitle, error);
  return {
    stage: code === "resource_type" ? "type" : "resource",
    message: code.startsWith("resource_") ? message : `${resourceUri} could not be read. ${message}`,
  };
}
