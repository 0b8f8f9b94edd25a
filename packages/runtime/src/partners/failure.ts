import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { messageOf } from "@oriel/app-kit/internal";
import { causesOf, networkReason } from "../common/network-reason.ts";

const BEFORE_SENDING = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];
/** Node's `fetch` gives up after five silent minutes, whatever `timeoutMs` says. */
const FETCH_TIMEOUTS = ["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"];
const PASSING_STATUSES = [408, 429];

/** A failure that we found ourselves. Its message is a reason in our own words, which anybody may see. */
export class PartnerFault extends Error {
  /** The request never left. */
  readonly isUnsent: boolean;
  /** For the log alone. */
  readonly detail: string | undefined;

  constructor(reason: string, { isUnsent = false, detail }: { isUnsent?: boolean; detail?: string } = {}) {
    super(reason);
    this.isUnsent = isUnsent;
    this.detail = detail;
  }
}

/** A call whose answer was lost or unusable. */
class UnknownOutcome extends Error {}

export function partnerFault(error: unknown): PartnerFault | undefined {
  return causesOf(error).find((cause) => cause instanceof PartnerFault);
}

/** There is no connection to send a request on. */
export function unavailable(reason: string, cause?: unknown): OrielError {
  return new OrielError("server_unavailable", reason, { status: 502, cause });
}

/** Marks the failure of a call that may have run all the same, so that whoever made it is told. */
export function withOutcome(error: unknown): unknown {
  const status = httpStatusOf(error);
  const isSettled =
    isRefusal(error) ||
    OrielError.isInstance(error) ||
    partnerFault(error)?.isUnsent ||
    (status !== undefined && status < 500) ||
    hasSystemCode(error, BEFORE_SENDING);
  return isSettled ? error : new UnknownOutcome("The call may have run.", { cause: error });
}

const hasCode = (error: unknown, code: SdkErrorCode) =>
  causesOf(error).some((cause) => cause instanceof SdkError && cause.code === code);

const hasSystemCode = (error: unknown, codes: string[]) =>
  causesOf(error).some((cause) => codes.includes(String((cause as NodeJS.ErrnoException).code)));

export const isTimeout = (error: unknown) =>
  hasCode(error, SdkErrorCode.RequestTimeout) || hasSystemCode(error, FETCH_TIMEOUTS);

export function httpStatusOf(error: unknown): number | undefined {
  return causesOf(error).find((cause) => cause instanceof SdkHttpError)?.status;
}

/** The specification's answer to an unknown session is 404. The SDK's sample servers say 400, and name the session. */
export function isSessionLost(error: unknown): boolean {
  const status = httpStatusOf(error);
  return status === 404 || (status === 400 && /session|not initialized/i.test(messageOf(error)));
}

/** Whether a stored session is of no more use. Servers word that in many ways, so only a passing fault keeps it. */
export function isSessionUnusable(error: unknown): boolean {
  const status = httpStatusOf(error);
  if (status === undefined) return isRefusal(error) || isTimeout(error);
  return status <= 500 && !PASSING_STATUSES.includes(status);
}

/** The server turned a request away unread, and will take it once this user has signed in to it. */
export function signInRequired(serverTitle: string): OrielError {
  return new OrielError("sign_in_required", `${serverTitle} needs the user to sign in to it.`, { status: 403 });
}

export function isSignInRequired(error: unknown): boolean {
  return signInError(error)?.code === "sign_in_required";
}

/** What a credential's fetch threw, which the SDK may have wrapped. Its message is fit for anybody. */
export function signInError(error: unknown): OrielError | undefined {
  return causesOf(error)
    .filter(OrielError.isInstance)
    .find(({ code }) => code.startsWith("sign_in_"));
}

/** Whether the server itself answered, with a JSON-RPC error. */
export function isRefusal(error: unknown): error is ProtocolError {
  return error instanceof ProtocolError;
}

/**
 * Why a request to a partner failed, fit for a person and a model. Only a JSON-RPC error is quoted: other messages
 * can hold the server's address, and an address can hold a key.
 */
export function describeFailure(error: unknown): string {
  if (isRefusal(error)) return error.message;
  if (signInError(error)) return "the sign-in to it could not be renewed";
  const fault = partnerFault(error);
  if (fault) return fault.message;
  const causes = causesOf(error);
  const status = httpStatusOf(error);
  if (status === 401 || causes.some((cause) => cause instanceof UnauthorizedError)) {
    return "its credentials are missing or wrong (HTTP 401)";
  }
  if (status !== undefined) return `it answered with HTTP ${status}`;
  if (isTimeout(error)) return "it did not answer in time";
  return (
    networkReason(error) ??
    (hasCode(error, SdkErrorCode.ConnectionClosed)
      ? "it closed the connection"
      : "it did not answer as an MCP server does")
  );
}

/** A failed request as a JSON-RPC error. A server's own error keeps its code, and its words unless `quote` is off. */
export function requestFailure(
  serverTitle: string,
  error: unknown,
  { quote = true } = {},
): { code: number; message: string } {
  if (isRefusal(error)) {
    return { code: error.code, message: quote ? error.message : `${serverTitle} answered with error ${error.code}.` };
  }
  if (OrielError.isInstance(error) && error.code !== "server_unavailable") {
    return { code: INVALID_PARAMS, message: error.message };
  }
  const reason = OrielError.isInstance(error) ? error.message : describeFailure(error);
  const warning = error instanceof UnknownOutcome ? " The call may have run, so check before repeating it." : "";
  return { code: INTERNAL_ERROR, message: `The request to ${serverTitle} failed: ${reason}.${warning}` };
}
