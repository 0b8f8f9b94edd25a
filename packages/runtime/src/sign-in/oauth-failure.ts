import {
  InsecureTokenEndpointError,
  IssuerMismatchError,
  OAuthError,
  RegistrationRejectedError,
} from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { causesOf, networkReason } from "../common/network-reason.ts";

/** Of the SDK's messages, these hold nothing that a server wrote. */
const PLAIN_MESSAGES: Array<[start: string, reason: string]> = [
  ["Protected resource ", "its metadata describes another server's address"],
  [
    "Incompatible auth server: does not support dynamic",
    "it does not register clients by itself, so it needs `oauth.clientId`",
  ],
  ["Incompatible auth server", "its authorization server does not offer the code flow with PKCE"],
];

export const answeredWith = (code: string) =>
  `its authorization server answered "${/^[a-z_]{1,40}$/.test(code) ? code : "error"}"`;

/** Why a step of OAuth failed. It quotes no answer, because an error page can repeat the token that it was sent. */
export function oauthReason(error: unknown): string {
  const ours = causesOf(error).find(OrielError.isInstance);
  if (ours) return ours.message;
  if (error instanceof IssuerMismatchError) return "the answer is not from the authorization server that it named";
  if (error instanceof InsecureTokenEndpointError) return "its token address is not https";
  if (error instanceof RegistrationRejectedError) {
    return `it refused to register a client (HTTP ${error.status}), so it may need \`oauth.clientId\``;
  }
  if (error instanceof OAuthError) return answeredWith(error.code);
  const known = PLAIN_MESSAGES.find(([start]) => error instanceof Error && error.message.startsWith(start));
  return known?.[1] ?? networkReason(error) ?? "it did not answer as an OAuth server does";
}

/** Carries a reason of our own to `oauthReason`. */
export const because = (reason: string) => new OrielError("sign_in_failed", reason, { status: 502 });
