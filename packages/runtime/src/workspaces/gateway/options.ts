import { type SignInOptions, signInSchema } from "@oriel/app-kit/internal/sign-in";
import { z } from "zod";

export interface GatewaySettings {
  /** The product's name, on the consent page. The default is "Oriel". */
  title: string;
  signIn: SignInOptions;
}

export interface GatewayOptions {
  /** Serves each workspace to outside MCP clients, at `<basePath>/mcp/<slug>`. It is on unless this is `false`. */
  gateway?: false | Partial<GatewaySettings>;
}

const settings = z.strictObject({ title: z.string().min(1).default("Oriel"), signIn: signInSchema });

// Not a union with `false`, whose error could not say which field is at fault.
const gateway: z.ZodType<GatewaySettings | undefined> = z
  .preprocess((given) => (given === false ? undefined : given), settings.optional())
  .prefault({});

export const gatewayOptions = { gateway };
