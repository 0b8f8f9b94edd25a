import { type FocusEvent, type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { selectionAfterClick } from "../../model/marks.ts";
import { clamp, indexAfterKey, isActivation } from "../keys.ts";
import { isAdding } from "../rows.ts";
import type { WidgetProps } from "../widget-props.ts";
import type { Point, Scene, Sweep, Target } from "./scene.ts";

/** How far a press may wander and still be a click. */
const SLOP = { mouse: 4, other: 10 };

/** Positions are kept, and not what is at them, so they hold good when the rows or the size change. */
type Focus = { by: "pointer"; point: Point } | { by: "keys" } | { by: "drag"; from: Point; point: Point };

function pointOf({ currentTarget, clientX, clientY }: PointerEvent): Point {
  const { left, top } = currentTarget.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

/** Turns the pointer and the keys on a chart's surface into a target to show, a sweep to draw, and selections. */
export function usePointing(scene: Scene, props: Pick<WidgetProps, "selection" | "onSelect" | "onBrush">) {
  const { selection, onSelect, onBrush } = props;
  const [focus, setFocus] = useState<Focus>();
  const [wanted, setIndex] = useState(0);
  const [isKeyed, setKeyed] = useState(false);
  const press = useRef<{ from: Point; isDrag: boolean }>(undefined);

  const index = Math.min(wanted, scene.count - 1);
  const keyed = useMemo(() => scene.target(index), [scene, index]);
  const inside = ({ x, y }: Point) => ({ x: clamp(x, 0, scene.area.width), y: clamp(y, 0, scene.area.height) });
  const sweepOf = (from: Point, to: Point): Sweep | undefined => scene.sweep(inside(from), inside(to));
  const sweep = focus?.by === "drag" ? sweepOf(focus.from, focus.point) : undefined;

  // As text, so that moving within one mark is not a step.
  const swept = JSON.stringify(sweep?.where);
  const isSweeping = swept !== undefined;
  useEffect(() => {
    if (swept) onBrush?.(JSON.parse(swept));
  }, [swept, onBrush]);
  useEffect(() => (isSweeping ? () => onBrush?.(undefined) : undefined), [isSweeping, onBrush]);

  function select(target: Target | undefined, event: PointerEvent | KeyboardEvent) {
    if (!target) return;
    onSelect(selectionAfterClick(target.subject.columns, target.subject.values, selection, isAdding(event)));
  }

  function takeKeys() {
    setKeyed(true);
    setFocus({ by: "keys" });
  }

  function letGo() {
    press.current = undefined;
    setFocus(undefined);
  }

  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || !event.isPrimary) return;
      setKeyed(false);
      press.current = { from: pointOf(event), isDrag: false };
      event.currentTarget.setPointerCapture(event.pointerId);
    },
    onPointerMove(event: PointerEvent) {
      if (!event.isPrimary) return;
      const [point, pressed] = [pointOf(event), press.current];
      const slop = event.pointerType === "mouse" ? SLOP.mouse : SLOP.other;
      if (pressed && Math.hypot(point.x - pressed.from.x, point.y - pressed.from.y) > slop) pressed.isDrag = true;
      setFocus(pressed?.isDrag ? { by: "drag", from: pressed.from, point } : { by: "pointer", point });
    },
    onPointerUp(event: PointerEvent) {
      const [point, pressed] = [pointOf(event), press.current];
      if (!pressed || !event.isPrimary) return;
      letGo();
      if (pressed.isDrag) {
        const where = sweepOf(pressed.from, point)?.where;
        if (where) onSelect(where);
        return;
      }
      setFocus({ by: "pointer", point: pressed.from });
      select(scene.targetAt(pressed.from), event);
    },
    // A finger leaves as soon as it lifts, so its tooltip stays until the focus moves on.
    onPointerLeave: (event: PointerEvent) => event.pointerType !== "touch" && setFocus(undefined),
    onPointerCancel: letGo,
    onBlur: letGo,
    onFocus: (event: FocusEvent) => event.currentTarget.matches(":focus-visible") && !press.current && takeKeys(),
    onKeyDown(event: KeyboardEvent) {
      if (event.key === "Escape") {
        // It calls off a drag before it clears a selection.
        if (press.current) event.stopPropagation();
        return letGo();
      }
      const next = scene.neighbour?.(index, event.key) ?? indexAfterKey(event.key, index, scene.count);
      if (next === undefined && !isActivation(event)) return;
      event.preventDefault();
      takeKeys();
      if (next === undefined) select(keyed, event);
      else setIndex(next);
    },
  };

  return {
    handlers,
    index,
    isKeyed,
    /** The keyboard's target, whether or not it is shown. */
    keyed,
    target: focus?.by === "keys" ? keyed : focus?.by === "pointer" ? scene.targetAt(focus.point) : undefined,
    point: focus && "point" in focus ? focus.point : undefined,
    sweep,
  };
}
