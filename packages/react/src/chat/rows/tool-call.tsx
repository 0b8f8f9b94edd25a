import { type ComponentType, createContext, type ReactNode, useContext } from "react";
import { expectApp } from "../../apps/start-app.ts";
import type { ToolRow } from "../../thread/rows.ts";
import { Slot } from "../slot.tsx";
import { ToolCard } from "./tool-card.tsx";

export interface CallRendererProps {
  row: ToolRow;
  /** The chat's own card. */
  children: ReactNode;
}

/** Set by `OrielProvider`, under which the product's hooks can render a call. */
export const CallRendererContext = createContext<ComponentType<CallRendererProps> | undefined>(undefined);

export function ToolCall({ row }: { row: ToolRow }) {
  const Renderer = useContext(CallRendererContext);
  if (row.hasView) expectApp();
  const card = (
    <Slot name="ToolCall" props={{ row }}>
      <ToolCard row={row} />
    </Slot>
  );
  return (
    <div className="oriel-call" data-oriel-tool={row.name} data-status={row.status}>
      {Renderer ? <Renderer row={row}>{card}</Renderer> : card}
    </div>
  );
}
