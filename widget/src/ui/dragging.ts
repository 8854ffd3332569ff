/** Moving a row with a mouse, or with a finger after a long press. It moves elements by hand, so no frame is lost. */
import type { Todo } from "../model/types";
import { moveTo, type Place, placesFor } from "../state/ordering";
import { shownTodos } from "../state/selectors";

const LONG_PRESS_MS = 350;
/** A press that moves less is a click, or a finger at rest. */
const SLOP = 6;
/** This near the top or bottom, the list scrolls. */
const EDGE = 56;
const SCROLL_STEP = 14;

/** A place, and the height on screen at which a todo dropped there would appear. */
type Gap = { place: Place; y: number };

/** The places whose neighbours are drawn. */
function gapsFor(todo: Todo, places: Place[], scroller: Element): Gap[] {
  const behind = new Map(places.map((place) => [place.after?.id ?? `top ${place.section}`, place]));
  const gaps: Gap[] = [];
  let open: Gap | undefined;
  function begin(key: string, y: number) {
    const place = behind.get(key);
    open = place && { place, y };
    if (open) gaps.push(open);
  }
  for (const element of scroller.querySelectorAll<HTMLElement>("[data-section], .row .body")) {
    const { id = "", section } = element.dataset;
    const { bottom } = (element.closest(".row") ?? element).getBoundingClientRect();
    const row = shownTodos().get(id);
    if (section !== undefined) begin(todo.parent ? "" : `top ${section}`, bottom);
    else if (id === todo.parent) begin(`top ${places[0]?.section}`, bottom);
    else if (behind.has(id)) begin(id, bottom);
    // The gap behind a todo lies below its subtasks.
    else if (open && row?.parent && isUnder(row, open.place.after?.id)) open.y = bottom;
  }
  return gaps;
}

const isUnder = (todo: Todo | undefined, id?: string): boolean =>
  !!todo?.parent && (todo.parent === id || isUnder(shownTodos().get(todo.parent), id));

function lift(row: HTMLElement, todo: Todo, startY: number) {
  const scroller = row.closest(".scroller") as HTMLElement;
  const { top, left, width } = row.getBoundingClientRect();
  const places = placesFor(todo);
  const [ghost, marker] = [row.cloneNode(true) as HTMLElement, document.createElement("div")];
  const layer = Object.assign(document.createElement("div"), { className: "dragged", inert: true });
  marker.className = "drop-line";
  for (const element of [ghost, marker]) Object.assign(element.style, { left: `${left}px`, width: `${width}px` });
  layer.append(ghost, marker);
  document.body.append(layer);
  row.classList.add("lifted");
  let [y, frame] = [startY, 0];
  let target: Gap | undefined;

  function moveToHeight(height: number) {
    y = height;
    const distance = (gap: Gap) => Math.abs(gap.y - y);
    [target] = gapsFor(todo, places, scroller).sort((a, b) => distance(a) - distance(b));
    ghost.style.translate = `0 ${top + y - startY}px`;
    marker.style.translate = `0 ${target?.y ?? -10}px`;
  }

  function scrollNearEdges() {
    const box = scroller.getBoundingClientRect();
    const push = Math.max(y - (box.bottom - EDGE), 0) - Math.max(box.top + EDGE - y, 0);
    if (push && y !== startY) {
      scroller.scrollTop += Math.max(-2, Math.min(push / EDGE, 2)) * SCROLL_STEP;
      moveToHeight(y);
    }
    frame = requestAnimationFrame(scrollNearEdges);
  }

  function end(drop: boolean) {
    cancelAnimationFrame(frame);
    layer.remove();
    row.classList.remove("lifted");
    if (drop && target && Math.abs(y - startY) > SLOP) moveTo(shownTodos().get(todo.id) ?? todo, target.place);
  }

  moveToHeight(y);
  scrollNearEdges();
  return { moveToHeight, end };
}

/** What a mouse and a finger share: the row, its drag once begun, and listeners that end together. */
function press(event: PointerEvent, todo: Todo) {
  const row = (event.currentTarget as Element).closest(".row") as HTMLElement;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true, passive: false };
  const gesture = {
    options,
    drag: undefined as ReturnType<typeof lift> | undefined,
    begin() {
      gesture.drag = lift(row, todo, event.clientY);
    },
    finish(drop: boolean) {
      listening.abort();
      gesture.drag?.end(drop);
    },
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && gesture.finish(false), options);
  return gesture;
}

export function dragByMouse(down: PointerEvent, todo: Todo) {
  if (down.button) return;
  const gesture = press(down, todo);
  function onMove({ clientY }: PointerEvent) {
    if (!gesture.drag && Math.abs(clientY - down.clientY) > SLOP) gesture.begin();
    gesture.drag?.moveToHeight(clientY);
  }
  addEventListener("pointermove", onMove, gesture.options);
  addEventListener("pointerup", () => gesture.finish(true), gesture.options);
  addEventListener("pointercancel", () => gesture.finish(false), gesture.options);
}

export function dragByTouch(down: PointerEvent, todo: Todo) {
  const gesture = press(down, todo);
  const timer = setTimeout(() => {
    gesture.begin();
    navigator.vibrate?.(10);
  }, LONG_PRESS_MS);
  gesture.options.signal.addEventListener("abort", () => clearTimeout(timer));
  function onMove(event: TouchEvent) {
    const { clientX = 0, clientY = 0 } = event.touches[0] ?? {};
    if (gesture.drag) {
      event.preventDefault(); // Or the list would scroll.
      gesture.drag.moveToHeight(clientY);
    } else if (Math.hypot(clientX - down.clientX, clientY - down.clientY) > SLOP) gesture.finish(false);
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
