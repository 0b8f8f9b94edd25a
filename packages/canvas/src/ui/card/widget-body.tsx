import { messageOf } from "@oriel/app-kit/client";
import { CircleAlert } from "lucide-react";
import { Component, type ComponentType, memo, type ReactNode, useContext, useRef, useState } from "react";
import type { Widget } from "../../model/dashboard.ts";
import type { WidgetData } from "../../model/data.ts";
import { WIDGET_TYPES } from "../../model/widget-types.ts";
import { BUILT_IN_WIDGETS } from "../../widgets/index.ts";
import type { WidgetComponents, WidgetProps } from "../../widgets/widget-props.ts";
import { useLocale, useSession, WidgetsContext } from "../context.ts";
import { Button } from "../controls/button.tsx";
import { Message } from "../controls/message.tsx";
import { useSize } from "../dom.ts";

type Drawer = ComponentType<WidgetProps>;

const ROOM_FOR_ICON = 120;

class Boundary extends Component<{ onError(error: unknown): void; children: ReactNode }, { hasFailed: boolean }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });

  override componentDidCatch(error: unknown) {
    this.props.onError(error);
  }

  override render() {
    return this.state.hasFailed ? null : this.props.children;
  }
}

const Drawing = memo(function Drawing({ drawer: Draw, ...props }: WidgetProps & { drawer: Drawer }) {
  return <Draw {...props} />;
});

// A type may be called "constructor".
const find = (all: WidgetComponents | undefined, type: string) =>
  all && Object.hasOwn(all, type) ? all[type] : undefined;

/** Whether a widget can be drawn. One whose component threw is tried again when it or its data changes. */
export function useWidgetStatus(widget: Widget, data: WidgetData | undefined, queryError: string | undefined) {
  const { type } = widget;
  const drawer = find(useContext(WidgetsContext), type) ?? find(BUILT_IN_WIDGETS, type);
  const [crash, setCrash] = useState<{ widget: Widget; data?: WidgetData; message: string }>();
  const thrown = crash?.widget === widget && crash.data === data ? crash.message : undefined;
  const error = queryError ?? (drawer ? thrown : `This page has no component for the widget type “${type}”.`);
  // A KPI without a sparkline's rows still has its figure.
  const isEmpty = widget.query && data?.rows.length === 0 && (data.total ?? null) === null && !data.page?.index;
  return {
    drawer,
    data,
    error,
    status: error !== undefined ? "failed" : !data ? "loading" : isEmpty ? "empty" : "ready",
    onCrash: (cause: unknown) =>
      setCrash({ widget, data, message: `This widget could not be drawn. ${messageOf(cause)}` }),
    onRecover: () => setCrash(undefined),
  };
}

type WidgetBodyProps = ReturnType<typeof useWidgetStatus> &
  Pick<WidgetProps, "widget" | "selection" | "onSelect" | "onBrush" | "view" | "onView"> & { onRetry(): void };

export function WidgetBody({ status, error, drawer, data, onCrash, onRecover, onRetry, ...props }: WidgetBodyProps) {
  const { openLink } = useSession();
  const locale = useLocale();
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  // A product's widget may have something of its own to show for no rows.
  const isDrawn = status === "ready" || (status === "empty" && !WIDGET_TYPES.has(props.widget.type));

  function retry() {
    onRecover();
    onRetry();
  }

  return (
    <div className="oriel-canvas-body" ref={ref}>
      <div className="oriel-canvas-drawing">
        {status === "loading" && <div className="oriel-canvas-skeleton" />}
        {status === "empty" && !isDrawn && <Message text="No rows match." />}
        {error !== undefined && (
          <Message role="alert" icon={size.height >= ROOM_FOR_ICON ? CircleAlert : undefined} text={error}>
            <Button onClick={retry}>Retry</Button>
          </Message>
        )}
        {isDrawn && drawer && data && size.width > 0 && (
          <Boundary onError={onCrash}>
            <Drawing {...{ ...props, ...size, drawer, data, locale, openLink }} />
          </Boundary>
        )}
      </div>
    </div>
  );
}
