/** For the `oriel` command, whose scenario files define dashboards and data. It may change in any release. */
export { editSchema } from "./model/edit.ts";
export { readingShape } from "./server/data/reading/options.ts";
