import { type KeyboardEvent, type ReactNode, useRef } from "react";
import { rootOf, useBeforePaint } from "../dom.ts";
import { type Align, keepPlaced } from "./placement.ts";

const FOCUSABLE =
  'button, input:not([type="radio"]), input:checked, select, textarea, summary, a[href], [tabindex="0"]';

export interface PopoverProps {
  anchor: HTMLElement;
  label: string;
  onClose(): void;
  role?: "dialog" | "menu";
  align?: Align;
  size?: "small" | "medium" | "large";
  /** Holds work that a stray click must not discard. It covers the canvas, and leaves the rest of the page usable. */
  isModal?: boolean;
  onKeyDown?(event: KeyboardEvent<HTMLElement>): void;
  children: ReactNode;
}

const focusablesIn = (element: HTMLElement) =>
  [...element.querySelectorAll<HTMLElement>(FOCUSABLE)].filter((candidate) => candidate.checkVisibility());

function wrapTab(event: KeyboardEvent<HTMLElement>) {
  const all = focusablesIn(event.currentTarget);
  const [end, start] = event.shiftKey ? [all[0], all.at(-1)] : [all.at(-1), all[0]];
  if (event.target !== end && !(event.shiftKey && event.target === event.currentTarget)) return;
  event.preventDefault();
  start?.focus();
}

/** Every menu and dialog. It is drawn in the top layer, where no card can clip it, and takes and gives back the focus. */
export function Popover(props: PopoverProps) {
  const { anchor, label, role = "dialog", align = "start", size, isModal, children } = props;
  const ref = useRef<HTMLDivElement>(null);
  const close = useRef(props.onClose);
  useBeforePaint(() => {
    close.current = props.onClose;
  });

  useBeforePaint(() => {
    const popover = ref.current;
    if (!popover) return;
    const root = rootOf(popover);
    if (!popover.matches(":popover-open")) popover.showPopover();
    const release = keepPlaced(popover, anchor, align);
    const first = popover.querySelector<HTMLElement>("[data-autofocus]") ?? focusablesIn(popover)[0] ?? popover;
    first.focus({ preventScroll: true });
    if (first.dataset.autofocus === "select") (first as HTMLInputElement).select();
    // The page around a tall frame may have to scroll.
    popover.scrollIntoView({ block: "nearest" });

    const dismiss = (event: Event) => {
      const path = event.composedPath();
      // A button that is expanded closes its own popover.
      const isOnToggle = path.includes(anchor) && anchor.getAttribute("aria-expanded") === "true";
      if (!isModal && !isOnToggle && !path.includes(popover)) close.current();
    };
    document.addEventListener("pointerdown", dismiss, true);
    return () => {
      document.removeEventListener("pointerdown", dismiss, true);
      release();
      if (popover.matches(":focus-within")) (anchor.isConnected ? anchor : root)?.focus({ preventScroll: true });
    };
  }, [anchor, align, isModal]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.defaultPrevented || event.nativeEvent.isComposing) return;
    if (event.key === "Escape") {
      event.preventDefault();
      event.stopPropagation();
      props.onClose();
    } else if (event.key === "Tab" && role === "dialog") wrapTab(event);
    else props.onKeyDown?.(event);
  }

  return (
    <>
      {isModal && <div className="oriel-canvas-scrim" onPointerDown={(event) => event.preventDefault()} />}
      <div
        ref={ref}
        className="oriel-canvas-popover"
        popover="manual"
        tabIndex={-1}
        data-size={size}
        {...{ role, "aria-label": label, "aria-modal": isModal, onKeyDown }}
      >
        {children}
      </div>
    </>
  );
}
