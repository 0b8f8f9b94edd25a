import { memo, type ReactNode } from "react";

/** Calls `render` again only when `source` changes, so `source` must say all that it shows. */
export const Kept = memo(
  ({ render }: { source: string; render(): ReactNode }) => render(),
  (before, after) => before.source === after.source,
);
