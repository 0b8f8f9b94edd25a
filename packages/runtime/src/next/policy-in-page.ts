import { html } from "hono/html";

const CHARSET = '<meta charset="utf-8">';
/** A page cannot set these for itself. The frame's attribute and the proxy's own check of its origin stand in. */
const HEADER_ONLY = /^(sandbox|frame-ancestors)\b/;

/**
 * Repeats the sandbox's policy inside its page. Next.js drops a route's header when `next.config` or middleware sets
 * one of that name, and a laxer policy for the whole site would let apps reach any address.
 */
export async function withPolicyInPage(response: Response): Promise<Response> {
  const policy = response.headers.get("content-security-policy");
  if (!policy?.startsWith("sandbox allow-scripts")) return response;
  const directives = policy.split("; ").filter((directive) => !HEADER_ONLY.test(directive));
  const tag = html`<meta http-equiv="Content-Security-Policy" content="${directives.join("; ")}">`;
  const page = (await response.text()).replace(CHARSET, () => `${CHARSET}${tag}`);
  return new Response(page, response);
}
