/** A list's own order and its sections, and the user's own order in Today. */
import type { Patches } from "../model/optimistic";
import { isOpen } from "../model/status";
import { MOST_ADDED, type Todo } from "../model/types";
import { t } from "../text/language";
import { perform } from "./outbox";
import { isInDayOrder, isSetAside, sectionsOf, shownGroups, shownTodos } from "./selectors";
import { state, update } from "./store";
import { changeTodos } from "./todo-actions";

/** A place among a todo's siblings: in this section, after that one or else first. */
export interface Place {
  section: string;
  after?: Todo;
}

const ownDay = () =>
  shownGroups().flatMap((group) =>
    isSetAside(group) ? [] : group.lines.flatMap(({ todo, depth }) => (depth ? [] : todo)),
  );

function planAfter(todo: Todo, after: Todo | undefined, done: string) {
  const others = ownDay().filter(({ id }) => id !== todo.id);
  const order = others.toSpliced(others.findIndex(({ id }) => id === after?.id) + 1, 0, todo).slice(0, MOST_ADDED);
  const input = { todos: order.filter(isOpen).map(({ id }) => id) };
  perform({ tool: "plan_day", input, patches: {}, dayOrder: order.map(({ id }) => id), subject: t.today, done });
}

/** Every place that a todo can take, from the top. A subtask stays under its parent. */
export function placesFor(todo: Todo): Place[] {
  if (isInDayOrder()) return [{ section: "" }, ...ownDay().map((after) => ({ section: "", after }))];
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
  const done = after ? t.didPutAfter(todo, after) : t.didPutFirst(todo, section);
  if (isInDayOrder()) return planAfter(todo, after, done);
  const [low, high] = [after && +after.order, following && +following.order];
  const order = low === undefined ? (high ?? 1) - 1 : high === undefined ? low + 1 : (low + high) / 2;
  const stays = !!todo.parent || section === (todo.section ?? "");
  const change = { after: after?.id ?? "top", ...(stays ? {} : section ? { section } : { clear: ["section"] }) };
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

/** To the top of the column on the left (-1) or on the right (1). */
export function moveAcross(todo: Todo, step: number) {
  const columns = ["", ...sectionsOf(todo.list_id)];
  const section = columns[columns.indexOf(todo.section ?? "") + step];
  if (section === undefined || todo.parent) return;
  moveTo(todo, { section });
  update({ reveal: { id: todo.id } });
}

function saveSections(list_id: string, input: object, names: string[], done: string, patches: Patches = {}) {
  const sections = { [list_id]: [...new Set(names)] };
  perform({ tool: "save_list", input: { list_id, ...input }, patches, sections, subject: t.field.section, done });
}

export function addSection(listId: string, name: string) {
  const sections = [...new Set([...sectionsOf(listId), name])];
  saveSections(listId, { sections }, sections, t.didCreateList(name));
}

/** So many places down, or up if negative. */
export function moveSection(listId: string, name: string, step: number) {
  const place = sectionsOf(listId).indexOf(name);
  if (!step || !sectionsOf(listId)[place + step]) return;
  const sections = sectionsOf(listId)
    .toSpliced(place, 1)
    .toSpliced(place + step, 0, name);
  saveSections(listId, { sections }, sections, t.didMoveSection(name));
}

/** Without a new name it is removed, and its todos stay in the list under no heading. */
export function renameSection(listId: string, name: string, newName: string) {
  const todos = [...shownTodos().values()].filter((todo) => todo.list_id === listId && todo.section === name);
  const patches = Object.fromEntries(todos.map(({ id }) => [id, { section: newName || null }]));
  const names = sectionsOf(listId).flatMap((each) => (each === name ? newName || [] : each));
  if (state.addingTo === name) update({ addingTo: newName });
  if (newName) saveSections(listId, { rename_section: [name, newName] }, names, t.didRename(newName), patches);
  else saveSections(listId, { remove_sections: [name] }, names, t.didRemoveSection(name), patches);
}
