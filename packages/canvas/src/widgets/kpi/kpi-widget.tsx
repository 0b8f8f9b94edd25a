import { ArrowDownRight, ArrowRight, ArrowUpRight } from "lucide-react";
import { formatExact, formatValue } from "../format/format-value.ts";
import { formatShort } from "../format/numbers.ts";
import { clamp } from "../keys.ts";
import { toNumber } from "../rows.ts";
import type { WidgetProps } from "../widget-props.ts";
import { changeOf } from "./change.ts";
import { Sparkline, trendOf } from "./sparkline.tsx";

const ARROWS = { up: ArrowUpRight, down: ArrowDownRight, flat: ArrowRight };
const WORDS = { up: "Up", down: "Down", flat: "Unchanged" };

/** The width of a bold figure, as a share of its font's size. */
const FIGURE_WIDTH = 0.64;
const FONT = { least: 18, most: 28, lineHeight: 1.2 };
/** Every figure is sized as if it had this many characters at least, so that neighbours match. */
const USUAL_LENGTH = 9;
/** The width of a letter of the comparison, what lies around its words, and the height of its line. */
const CHANGE = { letter: 6.4, around: 20, line: 17 };
const SPARKLINE = { least: 16, most: 96 };

export function KpiWidget({ widget, data, width, height, locale }: WidgetProps) {
  const measure = data.columns.at(-1);
  if (!measure) return null;
  const { total = null } = data;
  const number = measure.type === "number" ? toNumber(total) : null;
  const sizeFor = (text: string) => width / (text.length * FIGURE_WIDTH);
  const full = total === null ? "–" : formatValue(total, measure, locale);
  const figure = number !== null && sizeFor(full) < FONT.least ? formatShort(number, measure.format, locale) : full;
  const usualSize = clamp(width / (USUAL_LENGTH * FIGURE_WIDTH), FONT.least, FONT.most);
  const largest = Math.max(14, Math.min(usualSize, height / FONT.lineHeight));
  const fontSize = Math.floor(clamp(sizeFor(figure), 14, largest));
  const lineHeight = Math.floor(largest * FONT.lineHeight);

  const change = changeOf(data, locale);
  const Arrow = ARROWS[change?.direction ?? "flat"];
  const good = widget.options?.good;
  const news = good && change?.direction !== "flat" ? (change?.direction === good ? "good" : "bad") : undefined;
  // The periods say what the change is of, so they take a second line rather than be cut short.
  const isTight = change && change.periods.length * CHANGE.letter > width;
  const periods =
    (isTight && change.shortPeriods.length < change.periods.length ? change.shortPeriods : change?.periods) ?? "";
  const letters = (change?.amount.length ?? 0) + periods.length;
  const changeHeight = change ? CHANGE.line * (letters * CHANGE.letter + CHANGE.around > width ? 2 : 1) : 0;
  const trend = trendOf(data);
  const room = Math.floor(height - lineHeight - changeHeight - 5);

  return (
    <div className="oriel-kpi" style={{ width, height }}>
      <div
        className="oriel-kpi-figure"
        data-oriel-kpi=""
        data-value={String(total)}
        title={formatExact(total, measure, locale)}
        style={{ fontSize, lineHeight: `${lineHeight}px` }}
      >
        {figure}
      </div>
      {change && (
        <div className="oriel-kpi-change" title={change.detail} style={{ lineHeight: `${CHANGE.line}px` }}>
          <span data-news={news}>
            <Arrow size={13} role="img" aria-label={WORDS[change.direction]} />
            {change.amount}
          </span>{" "}
          <span>{periods}</span>
        </div>
      )}
      {trend.length > 1 && room >= SPARKLINE.least && (
        <Sparkline trend={trend} width={width} height={Math.min(room, SPARKLINE.most)} />
      )}
    </div>
  );
}
