import { DOMAIN_LISTS } from "../../sandbox/csp.ts";
import type { AppCsp, AppResource, AppReview } from "../../wire/index.ts";

export const permissionsOf = ({ permissions }: AppResource) =>
  (Object.keys(permissions) as AppReview["permissions"]).filter((name) => permissions[name]);

/** A page with only the domains and permissions that were reviewed, and what it has lost. */
export function narrowPage(page: AppResource, reviewed: Pick<AppReview, "csp" | "permissions">) {
  const withheld: string[] = [];
  const keep = <Name extends string>(asked: Name[], allowed: Name[] = []) => {
    withheld.push(...asked.filter((name) => !allowed.includes(name)));
    return asked.filter((name) => allowed.includes(name));
  };
  const csp: AppCsp = {};
  for (const directive of DOMAIN_LISTS) {
    const asked = page.csp[directive];
    if (asked) csp[directive] = keep(asked, reviewed.csp[directive]);
  }
  const permissions = Object.fromEntries(keep(permissionsOf(page), reviewed.permissions).map((name) => [name, {}]));
  return { page: { ...page, csp, permissions }, withheld };
}
