import { parseInput } from "@oriel/app-kit/internal";
import { z } from "zod";
import { type AppOptions, appOptions } from "./apps/options.ts";
import { type BuiltInOptions, builtInOptions } from "./built-in/options.ts";
import { type GatewayOptions, gatewayOptions } from "./gateway/options.ts";
import { type MemberOptions, memberOptions } from "./members/options.ts";

export interface WorkspacesOptions extends AppOptions, BuiltInOptions, MemberOptions, GatewayOptions {}

const optionsSchema = z.strictObject({
  ...appOptions,
  ...memberOptions,
  ...builtInOptions,
  ...gatewayOptions,
});

export type ParsedWorkspacesOptions = z.output<typeof optionsSchema>;

export function parseWorkspacesOptions(given: WorkspacesOptions): ParsedWorkspacesOptions {
  return parseInput(optionsSchema, given, { code: "invalid_option", subject: "options for workspaces" });
}
