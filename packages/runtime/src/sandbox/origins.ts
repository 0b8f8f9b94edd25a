import { hash } from "node:crypto";
import { ownHosts } from "@oriel/app-kit/internal/http";
import { z } from "zod";

const PLACEHOLDER = "{serverId}";
const TEMPLATE = /^https?:\/\/\{serverId\}(\.[a-z0-9-]+)+(:\d{1,5})?\/?$/i;

/** The host name's first label for the page that stands between the chat and every app. No server id starts with a digit. */
const RELAY_LABEL = "0-relay";

const withLabel = (option: string, label: string) => new URL(option.replace(PLACEHOLDER, label));

/** The `sandboxOrigin` option. */
export const sandboxOriginSchema = z
  .string()
  .refine(
    (option) => TEMPLATE.test(option) && URL.canParse(option.replace(PLACEHOLDER, "a")),
    `must be an origin whose host name starts with ${PLACEHOLDER}, such as "https://${PLACEHOLDER}.apps.example.com"`,
  );

const hashOf = (text: string, length: number) => hash("sha256", text, "hex").slice(0, length);

/** Host names know neither case nor underscores, so an id that has them is told apart by its hash. */
function labelOf(serverId: string): string {
  if (/^(?!xn--)[a-z]([a-z0-9-]*[a-z0-9])?$/.test(serverId)) return serverId;
  const readable = serverId.toLowerCase().replace(/[^a-z0-9]/g, "-");
  return `0-${readable}-${hashOf(serverId, 16)}`;
}

/** The origin of one server's apps. Two workspaces may have different servers under one id, which must share no storage. */
export function sandboxOriginOf(option: string, serverId: string, workspaceId?: string): string;
export function sandboxOriginOf(option: string | undefined, serverId: string, workspaceId?: string): string | undefined;
export function sandboxOriginOf(option: string | undefined, serverId: string, workspaceId?: string) {
  const label = workspaceId === undefined ? labelOf(serverId) : `1-${hashOf(`${serverId} ${workspaceId}`, 32)}`;
  return option && withLabel(option, label).origin;
}

export const relayOriginOf = (option: string): string => withLabel(option, RELAY_LABEL).origin;

/** The origin that `host` has, if it is one of the sandbox's. */
export function sandboxOriginAt(option: string, host: string): string | undefined {
  const label = /^[a-z0-9-]+(?=\.)/i.exec(host)?.[0];
  const address = `${withLabel(option, "a").protocol}//${host}`;
  if (!label || !URL.canParse(address)) return undefined;
  const { origin } = new URL(address);
  return origin === withLabel(option, "a").origin.replace("//a", `//${label.toLowerCase()}`) ? origin : undefined;
}

export function requestedSandboxOrigin(option: string | undefined, request: Request): string | undefined {
  if (!option) return undefined;
  return ownHosts(request)
    .map((host) => sandboxOriginAt(option, host))
    .find(Boolean);
}

/** Partners' code runs on these hosts, so they must serve nothing but the sandbox. */
export const isSandboxHost = (option: string | undefined, request: Request): boolean =>
  requestedSandboxOrigin(option, request) !== undefined;
