import type { Edit } from "../model/edit.ts";
import { failureOf } from "./failure.ts";
import { isSame } from "./key-of.ts";

/** One edit, however often it is sent. The server knows it again by its id, and so never applies it twice. */
export interface Attempt {
  edit: Edit;
  editId: string;
  /** The revision that the person saw, carried past their own earlier edits. */
  revision: number;
}

// `randomUUID` is missing on a page that is served over plain HTTP.
export const newEditId = () => `e${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;

/** False if the server has looked at the change and said no. Otherwise it may even have been stored. */
export const mayPassLater = (error: unknown) =>
  !/^(stale|invalid)_|^too_(?!many_open)|_not_found$/.test(failureOf(error).code);

/** A form picks a free id for what it adds, and so another one once its first attempt has turned out to be stored. */
function withoutIds({ add, variables, ...edit }: Edit) {
  return { ...edit, added: [...(add ?? []), ...(variables ?? [])].map((item) => ({ ...item, id: "" })) };
}

/** Whether saving `edit` at `revision` is the person's second go at `attempt`. */
export const repeats = (attempt: Attempt, edit: Edit, revision: number) =>
  revision <= attempt.revision + 1 && isSame(withoutIds(attempt.edit), withoutIds(edit));
