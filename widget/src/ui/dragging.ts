/** Dragging with a mouse, or with a finger after a long press. It moves elements by hand, so no frame is lost. */

const LONG_PRESS_MS = 350;
/** A press that moves less is a click, or a finger at rest. */
const SLOP = 6;
/** This near an edge, the view scrolls. */
const EDGE = 56;
const SCROLL_STEP = 14;

export interface Target {
  /** What is marked while the pointer is over it. */
  box: DOMRect;
  drop(): void;
}

export type FindTarget = (x: number, y: number) => Target | undefined;
type Point = { clientX: number; clientY: number };

const hasMoved = (from: Point, to: Point) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) > SLOP;

function scrollStep(at: number, start: number, end: number) {
  const push = Math.max(at - (end - EDGE), 0) - Math.max(start + EDGE - at, 0);
  return Math.max(-2, Math.min(push / EDGE, 2)) * SCROLL_STEP;
}

function lift(element: HTMLElement, findTarget: FindTarget, start: Point) {
  const scroller = element.closest(".scroller") as HTMLElement;
  const { top, left, width } = element.getBoundingClientRect();
  const [ghost, marker] = [element.cloneNode(true) as HTMLElement, document.createElement("div")];
  const layer = Object.assign(document.createElement("div"), { className: "dragged", inert: true });
  marker.className = "drop-target";
  ghost.style.width = `${width}px`;
  layer.append(marker, ghost);
  document.body.append(layer);
  element.classList.add("lifted");
  let [point, frame] = [start, 0];
  let target: Target | undefined;

  function moveTo(to: Point) {
    point = to;
    target = findTarget(to.clientX, to.clientY);
    const box = target?.box ?? new DOMRect(-10, -10);
    ghost.style.translate = `${left + to.clientX - start.clientX}px ${top + to.clientY - start.clientY}px`;
    marker.style.cssText = `translate: ${box.x}px ${box.y}px; width: ${box.width}px; height: ${box.height}px`;
  }

  function scrollNearEdges() {
    const box = scroller.getBoundingClientRect();
    const steps = [
      scrollStep(point.clientX, box.left, box.right),
      scrollStep(point.clientY, box.top, box.bottom),
    ] as const;
    if (steps.some(Boolean) && hasMoved(start, point)) {
      scroller.scrollBy(...steps);
      moveTo(point);
    }
    frame = requestAnimationFrame(scrollNearEdges);
  }

  function end(drop: boolean) {
    cancelAnimationFrame(frame);
    layer.remove();
    element.classList.remove("lifted");
    if (drop && hasMoved(start, point)) target?.drop();
  }

  moveTo(start);
  scrollNearEdges();
  return { moveTo, end };
}

/** What a mouse and a finger share: the drag once begun, and listeners that end together. */
function press(event: PointerEvent, targets: () => FindTarget) {
  const element = (event.currentTarget as Element).closest(".row, .section, .item") as HTMLElement;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true, passive: false };
  const gesture = {
    options,
    drag: undefined as ReturnType<typeof lift> | undefined,
    begin() {
      gesture.drag = lift(element, targets(), event);
    },
    finish(drop: boolean) {
      listening.abort();
      gesture.drag?.end(drop);
    },
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && gesture.finish(false), options);
  return gesture;
}

/** A handler of `pointerdown`. The targets are worked out only if a drag begins. */
export const dragTo = (targets: () => FindTarget) => (down: PointerEvent) =>
  (down.pointerType === "touch" ? dragByTouch : dragByMouse)(down, targets);

function dragByMouse(down: PointerEvent, targets: () => FindTarget) {
  if (down.button) return;
  const gesture = press(down, targets);
  function onMove(event: PointerEvent) {
    if (!gesture.drag && hasMoved(down, event)) gesture.begin();
    gesture.drag?.moveTo(event);
  }
  addEventListener("pointermove", onMove, gesture.options);
  addEventListener("pointerup", () => gesture.finish(true), gesture.options);
  addEventListener("pointercancel", () => gesture.finish(false), gesture.options);
}

function dragByTouch(down: PointerEvent, targets: () => FindTarget) {
  const gesture = press(down, targets);
  const timer = setTimeout(() => {
    gesture.begin();
    navigator.vibrate?.(10);
  }, LONG_PRESS_MS);
  gesture.options.signal.addEventListener("abort", () => clearTimeout(timer));
  function onMove(event: TouchEvent) {
    const touch = event.touches[0] ?? down;
    if (gesture.drag) {
      event.preventDefault(); // Or the list would scroll.
      gesture.drag.moveTo(touch);
    } else if (hasMoved(down, touch)) gesture.finish(false);
  }
  function onEnd(event: TouchEvent) {
    if (gesture.drag && event.cancelable) event.preventDefault(); // Or a click would follow.
    gesture.finish(event.type === "touchend");
  }
  // A touch's events go to the element that it began on, even after scrolling has taken that off the page.
  const touched = down.target as HTMLElement;
  touched.addEventListener("touchmove", onMove, gesture.options);
  touched.addEventListener("touchend", onEnd, gesture.options);
  touched.addEventListener("touchcancel", onEnd, gesture.options);
  addEventListener("contextmenu", (event) => event.preventDefault(), gesture.options);
}
