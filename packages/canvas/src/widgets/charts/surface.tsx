import { useId, useLayoutEffect, useMemo, useRef } from "react";
import { isSelected, MAX_SELECTED } from "../../model/marks.ts";
import { formatNumber } from "../format/numbers.ts";
import type { WidgetProps } from "../widget-props.ts";
import { dim, draw } from "./draw.ts";
import type { Scene, Target } from "./scene.ts";
import { Tooltip } from "./tooltip.tsx";
import { usePointing } from "./use-pointing.ts";

const SPOKEN_ROWS = 10;

function nameOf({ title, rows, look }: Target): string {
  const current = look === "cell" ? rows.filter(({ isCurrent }) => isCurrent) : [];
  const figures = (current.length > 0 ? current : rows).slice(0, SPOKEN_ROWS);
  return [title, ...figures.map(({ label, value }) => `${label}: ${value}`)].filter(Boolean).join(", ");
}

/** The plotting area. Plot draws it once for each scene, and all that follows the pointer lies over or under that. */
export function Surface(props: WidgetProps & { scene: Scene }) {
  const { scene, widget, selection, width, height, locale } = props;
  const drawing = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (drawing.current) draw(drawing.current, scene.plots);
  }, [scene]);
  useLayoutEffect(() => {
    if (drawing.current) dim(drawing.current, selection);
  }, [scene, selection]);

  const { handlers, index, isKeyed, keyed, target, point, sweep } = usePointing(scene, props);
  const stored = useMemo(() => scene.shades(selection), [scene, selection]);
  const shades = sweep ? [{ box: sweep.box, isIn: true }] : stored;
  const optionId = `${useId()}-${index}`;

  const { area } = scene;
  const { left = 0, top = 0, width: across = 0, height: down = 0 } = target?.box ?? {};
  const { x, y } = point ?? { x: left + across / 2, y: top + down / 2 };
  const place = { anchor: { x: area.left + x, y: area.top + y }, width, height };

  return (
    <>
      <div
        className="oriel-plot"
        style={area}
        data-oriel-brush=""
        data-pointing={target && ""}
        data-keyed={isKeyed || undefined}
        role="listbox"
        tabIndex={0}
        aria-label={widget.title || "Chart"}
        aria-multiselectable
        aria-activedescendant={keyed && optionId}
        {...handlers}
      >
        {target?.look === "band" && <div className="oriel-cursor" data-look="band" style={target.box} />}
        <div className="oriel-drawing" aria-hidden="true" ref={drawing} />
        {shades.map(({ box, isIn }) => (
          <div key={`${box.left} ${box.top}`} className={isIn ? "oriel-brushed" : "oriel-veil"} style={box} />
        ))}
        {target && target.look !== "band" && (
          <div className="oriel-cursor" data-look={target.look} style={target.box} />
        )}
        {target?.dots?.map((dot) => (
          <div key={dot.color} className="oriel-cursor-dot" style={{ left: dot.x, top: dot.y, color: dot.color }} />
        ))}
        {keyed && (
          // One option stands for whichever mark the keys are on, so that 5,000 marks cost a screen reader nothing.
          // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names this as its active option
          <div
            key={optionId}
            id={optionId}
            className="oriel-plot-focus"
            style={keyed.box}
            role="option"
            aria-label={nameOf(keyed)}
            aria-posinset={index + 1}
            aria-setsize={scene.count}
            aria-selected={selection.length > 0 && isSelected(keyed.subject.columns, keyed.subject.values, selection)}
          />
        )}
      </div>
      {target && <Tooltip {...place} title={target.title} rows={target.rows} total={target.total} />}
      {sweep && !sweep.where && (
        <Tooltip {...place} title={`Select at most ${formatNumber(MAX_SELECTED, {}, locale)} values.`} rows={[]} />
      )}
    </>
  );
}
