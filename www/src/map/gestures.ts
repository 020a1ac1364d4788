import type { Point } from "../../generated/api";
import type { Viewport } from "./viewport";

/** A press that moves less than this is a click. */
const SLOP_PIXELS = 4;

export interface Drag {
  move(point: Point): void;
  end?(): void;
}

export interface GestureTarget {
  /** What a drag and the wheel move. */
  readonly viewport: Pick<Viewport, "pan" | "zoom">;
  /** In another page, a plain wheel and a single finger scroll that page. */
  guest: boolean;
  changed(): void;
  /** What a drag from here would move. With nothing, it pans. */
  grab(pixel: Point, event: PointerEvent): Drag | undefined;
  click(pixel: Point, event: PointerEvent): void;
  doubleClick(pixel: Point): void;
  /** With no pixel, the pointer has left. */
  hover(pixel: Point | undefined): void;
  remove(pixel: Point): void;
}

/** Turns mouse, trackpad and touch input into pans, zooms, drags and clicks. */
export function listenForGestures(canvas: HTMLElement, target: GestureTarget): void {
  const pointers = new Map<number, Point>();
  let press: { from: Point; moved: boolean; drag?: Drag } | undefined;
  const pixelOf = (event: { clientX: number; clientY: number }): Point => {
    const { x, y } = canvas.getBoundingClientRect();
    return [event.clientX - x, event.clientY - y];
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const from = pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, from);
    // A second finger turns a drag into a pinch.
    if (press?.moved) press.drag?.end?.();
    const plain = pointers.size === 1 && event.button === 0;
    press = {
      from,
      moved: !plain,
      drag: plain ? target.grab(from, event) : undefined,
    };
  });

  canvas.addEventListener("pointermove", (event) => {
    const [was, now] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!was || !press) return target.hover(now);
    press.moved ||= apart(press.from, now) > SLOP_PIXELS;
    if (!press.moved || (target.guest && event.pointerType === "touch" && !press.drag && pointers.size === 1))
      return;
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((pixel) => pixel !== now);
    if (press.drag) return press.drag.move(now);
    // In a pinch, the other finger holds its point of the level still.
    if (other) target.viewport.zoom(Math.max(apart(other, now), 1) / Math.max(apart(other, was), 1), other);
    else target.viewport.pan(now[0] - was[0], now[1] - was[1]);
    target.changed();
  });

  for (const type of ["pointerup", "pointercancel"] as const) {
    canvas.addEventListener(type, (event) => {
      if (!pointers.delete(event.pointerId) || pointers.size > 0) return;
      if (press?.moved) press.drag?.end?.();
      else if (type === "pointerup" && press) target.click(press.from, event);
      press = undefined;
    });
  }

  // The pointer event has come first, so it is known whether a finger is on a marker.
  const claimTouch = (event: TouchEvent): void => {
    if (target.guest && event.cancelable && (press?.drag || event.touches.length > 1)) event.preventDefault();
  };
  for (const type of ["touchstart", "touchmove"] as const)
    canvas.addEventListener(type, claimTouch, { passive: false });

  canvas.addEventListener("pointerleave", () => target.hover(undefined));
  canvas.addEventListener("dblclick", (event) => target.doubleClick(pixelOf(event)));
  canvas.addEventListener("contextmenu", (event) => {
    if (target.guest) return;
    event.preventDefault();
    // A long press on a touch screen also raises this, in the middle of what may become a drag.
    if (pointers.size === 0) target.remove(pixelOf(event));
  });

  let trackpadUntil = 0;
  const onWheel = (event: WheelEvent): void => {
    if (target.guest && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    if (isTrackpadScroll(event)) trackpadUntil = event.timeStamp + 300;
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    // Browsers report a trackpad pinch as a wheel with Ctrl held.
    if (event.ctrlKey)
      target.viewport.zoom(Math.exp(-Math.max(-30, Math.min(pixels, 30)) / 100), pixelOf(event));
    else if (event.timeStamp < trackpadUntil) target.viewport.pan(-event.deltaX, -event.deltaY);
    else target.viewport.zoom(Math.exp(-pixels / 500), pixelOf(event));
    target.changed();
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });

  // Safari reports a trackpad pinch with events of its own.
  let lastScale = 1;
  for (const type of ["gesturestart", "gesturechange"]) {
    canvas.addEventListener(type, (event) => {
      event.preventDefault();
      const gesture = event as MouseEvent & { scale: number };
      if (type === "gesturechange" && pointers.size === 0)
        target.viewport.zoom(gesture.scale / lastScale, pixelOf(gesture));
      lastScale = gesture.scale;
      target.changed();
    });
  }
}

/** No event says what made it. A wheel turns one way only, and by notches of 120 in `wheelDeltaY`. */
function isTrackpadScroll(event: WheelEvent & { wheelDeltaY?: number }): boolean {
  if (event.ctrlKey || event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) return false;
  return event.deltaX !== 0 || (Math.abs(event.deltaY) < 40 && (event.wheelDeltaY ?? 1) % 120 !== 0);
}

export function apart(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
