import { rootOf } from "../dom.ts";

const GAP = 4;
const EDGE = 8;
/** As in popover.css. */
const MAX_HEIGHT = 620;

export type Align = "start" | "end" | "center";

/**
 * Keeps a popover beside its anchor and inside the window, until the returned function is called. Where it fits on
 * neither side, the canvas is made taller, so that a frame which sizes to its content makes room. A centred one
 * stands in the middle of the canvas, and on a page of its own also in the middle of the window.
 */
export function keepPlaced(popover: HTMLElement, anchor: HTMLElement, align: Align): () => void {
  const root = rootOf(popover);
  let at = anchor.getBoundingClientRect();
  // A frame may be far taller than what the person sees of it.
  const isFramed = window.parent !== window;
  let restore: (() => void) | undefined;

  function makeRoom(height: number) {
    // Only a frame can grow, and only the outermost popover asks it to.
    if (!root || !isFramed || popover.parentElement?.closest("[popover]")) return;
    restore ??= () => root.style.removeProperty("min-height");
    root.style.minHeight = `${Math.ceil(at.bottom - root.getBoundingClientRect().top + GAP + height + EDGE + 1)}px`;
  }

  function place() {
    if (anchor.isConnected) at = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height, scrollHeight, clientHeight } = popover;
    const wanted = Math.min(scrollHeight + height - clientHeight, MAX_HEIGHT);
    const floor = window.innerHeight - EDGE;
    const fitsBelow = at.bottom + GAP + wanted <= floor;
    const fitsAbove = !fitsBelow && !restore && at.top - GAP - wanted >= EDGE;
    if (!fitsBelow && !fitsAbove) makeRoom(wanted);
    const beside = fitsAbove ? at.top - GAP - height : at.bottom + GAP;
    const top = align === "center" && !isFramed ? (window.innerHeight - height) / 2 : beside;
    const bounds = root?.getBoundingClientRect() ?? at;
    const left = align === "end" ? at.right - width : at.left;
    const inCanvas =
      align === "center"
        ? bounds.left + (bounds.width - width) / 2
        : Math.max(Math.min(left, bounds.right - EDGE - width), bounds.left + EDGE);
    const right = document.documentElement.clientWidth - EDGE;
    popover.style.left = `${Math.max(Math.min(inCanvas, right - width), EDGE)}px`;
    popover.style.top = `${Math.max(Math.min(top, floor - height), EDGE)}px`;
  }

  place();
  const life = new AbortController();
  window.addEventListener("resize", place, { signal: life.signal });
  window.addEventListener("scroll", place, { signal: life.signal, capture: true, passive: true });
  // Resizing the canvas inside the callback would be reported to the page as an observer loop.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => life.signal.aborted || place()));
  for (const part of [popover, ...popover.children]) observer.observe(part);
  return () => {
    life.abort();
    observer.disconnect();
    restore?.();
  };
}
