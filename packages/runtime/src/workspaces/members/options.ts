import type { User } from "@oriel/app-kit";
import { callable } from "@oriel/app-kit/internal";
import { z } from "zod";
import type { Person, Role } from "../../wire/index.ts";

type Awaitable<Value> = Value | Promise<Value>;

/** The product's user directory. `user` is the admin who is looking. */
interface People {
  search(context: { user: User; search: string }): Awaitable<Person[]>;
  /** Gives nothing for somebody whom this admin may not add. */
  find(context: { user: User; id: string }): Awaitable<Person | null | undefined>;
}

export interface MemberOptions {
  /** Who may create a shared workspace. The default is everybody. */
  canCreate?: (user: User) => Awaitable<boolean>;
  /** A workspace belongs to the tenant in which it was made, and does not exist for any other. */
  tenantOf?: (user: User) => string | number;
  /** Lets admins add people directly. Without it, people join by an invitation link. */
  people?: People;
  /** All of a user's shared workspaces, when the product keeps them. It is asked on every request. */
  membership?: (user: User) => Awaitable<Array<{ id: string | number; slug: string; name: string; role: Role }>>;
}

const option = <Callback>() => callable<NonNullable<Callback> & ((...args: never[]) => unknown)>("a function");

export const memberOptions = {
  canCreate: option<MemberOptions["canCreate"]>().optional(),
  tenantOf: option<MemberOptions["tenantOf"]>().optional(),
  people: z.strictObject({ search: option<People["search"]>(), find: option<People["find"]>() }).optional(),
  membership: option<MemberOptions["membership"]>().optional(),
};
