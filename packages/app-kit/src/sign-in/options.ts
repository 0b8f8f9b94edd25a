import { z } from "zod";
import type { Logger } from "../logger.ts";
import { callable } from "../service-options.ts";
import type { Identify, User } from "../user.ts";
import { isLoopback } from "./addresses.ts";
import type { Network } from "./guarded-fetch.ts";

type Found = User | null | undefined | Promise<User | null | undefined>;

/** What the issuer says about a token. */
export interface Claims {
  sub: string;
  [claim: string]: unknown;
}

export interface BuiltInOptions {
  issuer?: undefined;
  /** The origin that clients use, such as `"https://app.example.com"`. The default is read from each request. */
  publicUrl?: string;
  /** Where a signed-out person is sent. A string gets the way back as `?returnTo=`. */
  loginUrl?: string | ((returnTo: string) => string);
  /** The user as they are now, or null once removed. Without it, a connection keeps the user as they were at consent. */
  userOf?(id: string): Found;
  /** With `userOf`: a connection works only while its user is in the tenant in which they consented. */
  tenantOf?(user: User): string | number;
  /** How long a consent lasts. The default is 12, or 2,160 (90 days) with `userOf`. */
  maxAgeHours?: number;
}

export interface IssuerOptions {
  /** The product's own authorization server, exactly as in its tokens' `iss`. */
  issuer: string;
  /** The origin that clients use. Needed unless `audience` is given. */
  publicUrl?: string;
  /** The `aud` to expect, for an issuer that cannot put the endpoint's address there. */
  audience?: string;
  /** Scopes that clients ask for, and that every token must have. */
  scopes?: string[];
  /** The credentials with which to ask the issuer about a token that is not a JWT. */
  introspection?: { clientId: string; clientSecret: string };
  /** The user that a token stands for, or null. The default is `{ id: sub, name }`. */
  userOfClaims?(claims: Claims): Found;
}

export type SignInOptions = BuiltInOptions | IssuerOptions;

export interface OpenSignInOptions {
  /** The service's name, on the consent page. */
  title: string;
  basePath: string;
  identify: Identify;
  database: string;
  logger: Logger;
  allowedOrigins: readonly string[];
  signIn?: SignInOptions;
  /** How clients' documents are fetched. */
  network?: Network;
}

const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http(s) address", abort: true });

export const publicUrlSchema = httpUrl
  .refine(
    (url) => new URL(url).href === `${new URL(url).origin}/`,
    'must be an origin such as "https://app.example.com". The path comes from `basePath`',
  )
  .transform((url) => new URL(url).origin);

const isLoginUrl = (value: unknown) =>
  typeof value === "function" ||
  (typeof value === "string" && (/^\/(?![/\\])/.test(value) || httpUrl.safeParse(value).success));

const BUILT_IN_ONLY = ["loginUrl", "userOf", "tenantOf", "maxAgeHours"] as const;
const ISSUER_ONLY = ["audience", "scopes", "introspection", "userOfClaims"] as const;

// One object and not a union, whose error could not say which field is at fault.
export const signInSchema = z
  .strictObject({
    publicUrl: publicUrlSchema,
    userOf: callable("a function that returns a user as { id, name }, or null"),
    userOfClaims: callable("a function that returns a user as { id, name }, or null"),
    tenantOf: callable("a function that returns the id of a user's tenant"),
    loginUrl: z.custom(isLoginUrl, 'must be a path such as "/login", an http(s) address or a function'),
    maxAgeHours: z.number().min(0.1).max(8760),
    issuer: httpUrl.refine((url) => url.startsWith("https:") || isLoopback(url), "must be https, except on loopback"),
    audience: z.string().min(1),
    scopes: z.array(z.string().regex(/^[!#-[\]-~]+$/, "must be one scope, with no space or quote")),
    introspection: z.strictObject({ clientId: z.string().min(1), clientSecret: z.string().min(1) }),
  })
  .partial()
  .superRefine((options, context) => {
    const refuse = (field: string, message: string) => context.addIssue({ code: "custom", path: [field], message });
    for (const field of options.issuer ? BUILT_IN_ONLY : ISSUER_ONLY) {
      if (options[field] !== undefined) refuse(field, options.issuer ? "has no use with `issuer`" : "needs `issuer`");
    }
    // The issuer also serves other hosts, whose tokens a forged Host header would make ours.
    if (options.issuer && !options.publicUrl && !options.audience) {
      refuse("publicUrl", "is needed with `issuer`, to tell this service's tokens from those of others");
    }
  })
  .transform((options) => options as SignInOptions)
  .prefault({});
