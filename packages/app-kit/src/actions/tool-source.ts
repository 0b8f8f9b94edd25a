import type { Tool } from "@modelcontextprotocol/server";
import type { Logger } from "../logger.ts";
import type { ListName, Whom } from "../server/changes.ts";
import type { User } from "../user.ts";
import type { ActionContext, Actions } from "./define-action.ts";

/** Tools that come and go while an app runs, with the fixed actions that belong to them. */
export interface ToolSource {
  actions?: Actions;
  /** These answer in `_meta` alone, which no model reads. */
  viewOnly?: Actions;
  /** Added to those of each view. */
  connectDomains?: string[];
  /**
   * `announce` tells clients that the tools, or what views show, have changed. `taken` names the fixed tools.
   * With `isShared`, other processes serve the app too.
   */
  start?(announce: (list: ListName, whom?: Whom) => void, logger: Logger, taken: string[], isShared: boolean): void;
  list(user: User): Promise<Tool[]>;
  /** Gives `undefined` if it has no such tool. A model reads the output's `text`. */
  call(name: string, input: Record<string, unknown>, context: ActionContext): Promise<object | undefined>;
  close?(): unknown;
}
