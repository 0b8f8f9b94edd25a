import { z } from "zod";
import { OrielError } from "./errors.ts";

export interface User {
  id: string;
  name?: string;
}

/**
 * Names the signed-in user, or nobody. The second argument is Express's `req` when the handler is mounted in
 * Express.
 */
// biome-ignore lint/suspicious/noExplicitAny: products add fields such as `user` and `session` to their own `req`
export type Identify = (request: Request, req: any) => User | null | undefined | Promise<User | null | undefined>;

/**
 * A user as plain data, with what the getters of its class give. Lost, such a field would read as undefined in a row
 * scope; left hidden, it would not tell two tenants' caches apart.
 */
function plainUser<Fields extends object>(user: Fields): Fields {
  const getters: string[] = [];
  for (let at = user; at && at !== Object.prototype; at = Object.getPrototypeOf(at)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(at))) if (get) getters.push(name);
  }
  return { ...user, ...Object.fromEntries(getters.map((name) => [name, Reflect.get(user, name)])) };
}

// Loose, so that the product's own fields, such as a role, reach its callbacks.
const identity = z.looseObject({ id: z.union([z.string().regex(/^[^\0]+$/), z.int().transform(String)]) });

/** The user that the product's callback `source` returned, or that its code passed in, as plain data. */
export function checkedUser(found: User, source?: string): User {
  const plain = typeof found === "object" ? plainUser(found) : found;
  const user = identity.safeParse(plain);
  // Zod drops symbols, under which a host keeps the user's workspace.
  if (user.success) return { ...plain, ...user.data };
  const origin = source ? `\`${source}\` returned` : "Oriel was given";
  throw new OrielError("invalid_user", `${origin} a user with no usable \`id\`.`, { status: 500 });
}
