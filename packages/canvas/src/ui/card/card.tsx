import { GripVertical, Scissors, Sparkles } from "lucide-react";
import { memo, useCallback, useState } from "react";
import type { Widget } from "../../model/dashboard.ts";
import type { TableView, WidgetData } from "../../model/data.ts";
import type { Filter } from "../../model/query.ts";
import { filterFrom } from "../../session/state.ts";
import { FIRST_VIEW } from "../../session/widget-rows.ts";
import { useCanvas, useLocale, useOpenPanel, useSession } from "../context.ts";
import { IconButton } from "../controls/button.tsx";
import { widgetTitle } from "../wording.ts";
import { CardMenu } from "./card-menu.tsx";
import { useWidgetStatus, WidgetBody } from "./widget-body.tsx";

export function CutNote({ data }: { data: WidgetData | undefined }) {
  const locale = useLocale();
  if (!data?.truncated) return null;
  return (
    <p
      className="oriel-canvas-cut"
      title="The result has more rows than the limit. Filter it, or group it more coarsely."
    >
      <Scissors />
      Cut to the first {data.rows.length.toLocaleString(locale)} rows
    </p>
  );
}

export const Card = memo(function Card({ widget, hasMenu = true }: { widget: Widget; hasMenu?: boolean }) {
  const { id, type, description, query } = widget;
  const session = useSession();
  const open = useOpenPanel();
  const title = useCanvas(({ catalog }) => widgetTitle(widget, catalog));
  const rows = useCanvas((state) => state.rows.get(id));
  const selection = useCanvas((state) => filterFrom(state, id));
  const isSelected = useCanvas((state) => state.selectedId === id);
  const onSelect = useCallback((where: Filter[]) => session.setFilter(id, where), [session, id]);
  const onBrush = useCallback((where: Filter[] | undefined) => session.brush(id, where), [session, id]);
  const onView = useCallback((view: TableView) => session.setView(id, view), [session, id]);
  const body = useWidgetStatus(widget, rows?.data, rows?.error?.message);
  const [isExporting, setExporting] = useState(false);
  const isUntitled = type === "text" && !widget.title;

  return (
    <article
      className="oriel-canvas-card"
      aria-label={title}
      aria-busy={rows?.isPending || isExporting}
      data-oriel-widget={id}
      data-type={type}
      data-status={body.status}
      data-selected={isSelected ? "" : undefined}
    >
      <div className="oriel-canvas-card-head" data-untitled={isUntitled || undefined}>
        {!isUntitled && (
          <h3 className="oriel-canvas-card-title">
            <button
              type="button"
              className="oriel-canvas-title-button"
              title={title}
              aria-current={isSelected}
              onClick={() => session.select(id)}
            >
              {title}
            </button>
          </h3>
        )}
        <div className="oriel-canvas-card-tools">
          {isUntitled && hasMenu && <GripVertical />}
          {query && session.host.sendIntent && (
            <IconButton
              icon={Sparkles}
              label="Ask"
              onClick={(event) => {
                session.select(id);
                open({ kind: "ask", widget }, event.currentTarget);
              }}
            />
          )}
          {hasMenu && <CardMenu widget={widget} title={title} onExporting={setExporting} />}
        </div>
      </div>
      {description && (
        <p className="oriel-canvas-card-description" title={description}>
          {description}
        </p>
      )}
      <WidgetBody
        {...{ ...body, widget, selection, onSelect, onBrush, onView }}
        view={rows?.view ?? FIRST_VIEW}
        onRetry={() => session.retry(id)}
      />
      <CutNote data={rows?.data} />
    </article>
  );
});
