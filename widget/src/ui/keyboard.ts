/** Shortcuts, focus and double clicks. */
import { stopSelecting } from "../state/selection";
import { state, update } from "../state/store";

const IME_KEY_CODE = 229;
const NOTICE_HEIGHT = 120;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Safari ends the composition before the key that ended it arrives, and marks that key only by its code. */
const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === IME_KEY_CODE;

/** A key handler for Enter, except the one that accepts an input method's suggestion. */
export const onEnter = (act: () => void) => (event: KeyboardEvent) => {
  if (event.key !== "Enter" || isComposing(event)) return;
  event.preventDefault();
  event.stopPropagation();
  act();
};

/** A key handler for Alt with an arrow, which does what dragging does. One of `across` and `down` is 1 or -1. */
export const onAltArrow = (move: (across: number, down: number) => void) => (event: KeyboardEvent) => {
  const step = event.altKey && ARROWS[event.key];
  if (!step) return;
  event.preventDefault();
  move(...step);
};

/** After the drawing that is under way. */
export const focusSoon = (selector: string) =>
  queueMicrotask(() => document.querySelector<HTMLElement>(selector)?.focus());
export const focusAddField = () => focusSoon("main .add textarea");

export function startSearch() {
  update({ searching: true, browsing: false });
  focusSoon(".search input");
}

const isField = (target: EventTarget | null) =>
  (target as Element).matches("input:not([type=checkbox]), textarea, select");
const scope = () => document.querySelector("dialog:modal, dialog:focus-within") ?? document;
const stops = () => [...scope().querySelectorAll<HTMLElement>(".row .body, .menu .button")];
const placeOfFocus = () => stops().findIndex((stop) => (stop.closest(".row") ?? stop).contains(document.activeElement));

function onKey(event: KeyboardEvent) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (isField(event.target) || altKey) return;
  const step = STEPS[key];
  if (ctrlKey || metaKey) {
    if (key !== "z" || shiftKey) return;
    state.notice?.undo?.();
  } else if (step) stops()[Math.max(placeOfFocus() + step, 0)]?.focus();
  else if (key === "/" && !state.sheet) startSearch();
  else if (key === "n") scope().querySelector<HTMLElement>(".add textarea")?.focus();
  else if (key === "Escape" && state.selected && !state.sheet) stopSelecting();
  else return;
  event.preventDefault();
}

/** The first click may have put something else under the pointer. */
function dropSecondClick(event: MouseEvent) {
  if (event.detail < 2 || isField(event.target)) return;
  event.preventDefault();
  event.stopPropagation();
}

/** Whether the user last pressed a row at the foot of the list, which a notice there would hide. */
export let pressedBottomRow = false;

function notePress({ target, clientY }: PointerEvent) {
  const scroller = (target as Element).closest(".row")?.closest(".scroller");
  if ((target as Element).closest(".toasts")) return;
  pressedBottomRow = !!scroller && clientY > scroller.getBoundingClientRect().bottom - NOTICE_HEIGHT;
}

export function listenForInput() {
  addEventListener("pointerdown", notePress, true);
  addEventListener("keydown", onKey);
  addEventListener("click", dropSecondClick, true);
}

let last = { place: -1, id: "" };
const idOf = (stop?: HTMLElement) => stop?.dataset.id ?? "";

/** If drawing removes what had the focus, the same todo takes it wherever it is now, or else the one in its place. */
export function keepingFocus(draw: () => void) {
  const focused = document.activeElement;
  if (focused !== document.body && !focused?.closest("dialog")) {
    const place = placeOfFocus();
    last = { place, id: idOf(stops()[place]) };
  }
  draw();
  if (last.place < 0 || focused === document.body || document.activeElement !== document.body) return;
  const rows = stops();
  (rows.find((row) => idOf(row) === last.id) ?? rows[last.place] ?? rows.at(-1))?.focus({ preventScroll: true });
}
