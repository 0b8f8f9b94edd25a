import { z } from "zod";
import type { AttachedConfig } from "../partners/config/server-config.ts";

export interface OAuthOptions {
  /** A client that you registered with the partner. */
  clientId?: string;
  clientSecret?: string;
  /** The authorization server that issued `clientId`. The default is the first that the server names. */
  issuer?: string;
  /** A client metadata document that you host yourself, for a runtime that partners cannot reach. */
  clientMetadataUrl?: string;
  /** What the first sign-in asks for. The default is what the server says that it needs. */
  scopes?: string[];
  /** What the partner's consent page calls your product, unless it has a `clientId`. */
  clientName?: string;
}

export const oauthSchema = z.union(
  [
    z.literal(false),
    z
      .strictObject({
        clientId: z.string().min(1),
        clientSecret: z.string().min(1),
        issuer: z.url({ protocol: /^https?$/ }),
        clientMetadataUrl: z.string().regex(/^https:\/\/[^/]+\/./, "must be an https address with a path"),
        scopes: z.array(z.string().regex(/^[!#-[\]-~]+$/, "must be one scope, with no spaces or quotes")),
        clientName: z.string().min(1),
      })
      .partial()
      .refine(
        ({ clientId, clientSecret, issuer }) => clientId || !(clientSecret || issuer),
        "needs `clientId` beside `clientSecret` or `issuer`",
      ),
  ],
  "must be false or { clientId, clientSecret, issuer, clientMetadataUrl, scopes, clientName }",
);

/** A server to which users may have to sign in. */
export interface OAuthServer {
  id: string;
  title: string;
  url: string;
  /** Absent when the product has said nothing, and the server must show that it speaks OAuth. */
  oauth?: OAuthOptions;
  /** A user chose its address, and not the operator. */
  isConfined?: boolean;
}

export function oauthServer(id: string, config: AttachedConfig): OAuthServer | undefined {
  if (!("url" in config) || config.oauth === false) return undefined;
  const isConfined = config.terms?.confinement && true;
  return { id, title: config.title ?? id, url: config.url, oauth: config.oauth, isConfined };
}
