/** A list's own order, and its sections. */
import type { Todo } from "../model/types";
import { t } from "../text/language";
import { loadMore } from "./queries";
import { shownGroups, todosOnScreen } from "./selectors";
import { state, update } from "./store";
import { changeTodos } from "./todo-actions";

/** A place among a todo's siblings: in this section, after that one or else first. */
export interface Place {
  section: string;
  after?: Todo;
}

/** Every place that a todo can take, from the top. A subtask stays under its parent. */
export function placesFor(todo: Todo): Place[] {
  const places: Place[] = [];
  for (const { kind, name: section, lines } of shownGroups()) {
    if (kind !== "section" || (todo.parent && !lines.some((line) => line.todo.id === todo.id))) continue;
    places.push({ section });
    for (const { todo: other } of lines) if (other.parent === todo.parent) places.push({ section, after: other });
  }
  return places;
}

export function moveTo(todo: Todo, { section, after }: Place) {
  const places = placesFor(todo);
  const at = places.findIndex((place) => place.section === section && place.after?.id === after?.id);
  const following = places[at + 1]?.after;
  if (at < 0 || after?.id === todo.id || following?.id === todo.id) return;
  const [low, high] = [after && +after.order, following && +following.order];
  const order = low === undefined ? (high ?? 1) - 1 : high === undefined ? low + 1 : (low + high) / 2;
  const stays = !!todo.parent || section === (todo.section ?? "");
  const change = { after: after?.id ?? "top", ...(stays ? {} : section ? { section } : { clear: ["section"] }) };
  const done = after ? t.didPutAfter(todo, after) : t.didPutFirst(todo, section);
  // A section stays on screen when its last todo is moved out, so that it can be moved back.
  if (!stays && todo.section) addSection(todo.section);
  changeTodos([todo], change, done, { patches: { [todo.id]: { order: `${order}` } } });
}

/** One place up (-1) or down (1). */
export function moveBy(todo: Todo, step: number) {
  const places = placesFor(todo);
  const behindItself = places.findIndex((place) => place.after?.id === todo.id);
  const place = places[behindItself + (step < 0 ? -2 : 1)];
  if (behindItself < 0 || !place) return;
  moveTo(todo, place);
  update({ reveal: { id: todo.id } });
}

export function addSection(name: string) {
  update({ listing: { ...state.listing, newSections: [...new Set([...state.listing.newSections, name])] } });
}

/** Without a new name, its todos stay in the list under no heading. */
export async function renameSection(name: string, newName: string) {
  await loadMore(Infinity);
  const todos = todosOnScreen().filter((todo) => todo.section === name);
  const newSections = state.listing.newSections.flatMap((each) => (each === name ? newName || [] : each));
  update({ listing: { ...state.listing, newSections }, addingTo: state.addingTo === name ? newName : state.addingTo });
  if (!todos.length) return;
  if (!newName) return changeTodos(todos, { clear: ["section"] }, t.didRemoveSection(name));
  changeTodos(todos, { section: newName }, t.didRename(newName), { typed: { text: newName } });
}
