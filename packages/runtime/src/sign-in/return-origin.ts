import { OrielError } from "@oriel/app-kit";
import { isLoopback } from "@oriel/app-kit/internal/address-guard";
import { ownHosts } from "@oriel/app-kit/internal/http";

/**
 * The origin to which the partner sends the browser back. A proxy may rewrite Host and hide https, but the Origin of a
 * page that we serve ourselves comes from the browser. Whoever forges it redirects only a sign-in of their own.
 */
export function returnOrigin(request: Request, publicUrl: string | undefined): string {
  if (publicUrl) return publicUrl;
  const page = request.headers.get("origin");
  const isPage = page !== null && /^https?:/.test(page) && URL.canParse(page);
  const isSameOrigin = request.headers.get("sec-fetch-site") === "same-origin";
  if (isPage && (isSameOrigin || ownHosts(request).includes(new URL(page).host))) return new URL(page).origin;
  if (isLoopback(request.url) && (page === null || (isPage && isLoopback(page)))) return new URL(request.url).origin;
  const message = "Signing in to a partner from a page on another origin needs the option `publicUrl`.";
  throw new OrielError("invalid_request", message);
}
