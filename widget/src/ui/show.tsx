import { render } from "preact";
import { isFull, onUpdate, state, update } from "../state/store";
import { Card } from "./Card";
import { FullApp } from "./FullApp";
import { keepingFocus, listenForInput } from "./keyboard";

const measureWidth = () => (innerWidth <= 640 ? "narrow" : innerWidth < 1000 ? "medium" : "wide");

/** Draws the widget in `parent`, now and after every change of the store. */
export function show(parent: HTMLElement) {
  onUpdate(() => keepingFocus(() => render(isFull() ? <FullApp /> : <Card />, parent)));
  listenForInput();
  addEventListener("resize", () => measureWidth() === state.width || update({ width: measureWidth() }));
  update({ width: measureWidth() });
}
