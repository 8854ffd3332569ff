import { render } from "preact";
import { isFull, onUpdate, update } from "../state/store";
import { Card } from "./Card";
import { FullApp } from "./FullApp";
import { keepingFocus, listenForInput } from "./keyboard";

/** Draws the widget in `parent`, now and after every change of the store. */
export function show(parent: HTMLElement) {
  onUpdate(() => keepingFocus(() => render(isFull() ? <FullApp /> : <Card />, parent)));
  listenForInput();
  update({});
}
