/** What follows from the store. Each is worked out again only when what it rests on has changed. */
import { patched } from "../model/guess";
import { outline } from "../model/outline";
import { isOpen } from "../model/standing";
import type { List, Todo, Todos, View } from "../model/types";
import { isForToday, isLocal, isWholeList, tagKey, todosIn, type World } from "../model/views";
import { isFull, state } from "./store";

function derived<T>(inputs: () => unknown[], work: () => T): () => T {
  let last: unknown[] = [];
  let value: T;
  return () => {
    const current = inputs();
    if (current.some((input, place) => input !== last[place])) value = work();
    last = current;
    return value;
  };
}

export const shownTodos = derived(
  () => [state.todos, state.actions],
  (): Todos => {
    const standing = state.actions.filter((action) => action.status !== "refused");
    if (!standing.length) return state.todos;
    const todos = new Map(state.todos);
    for (const { patches } of standing) {
      for (const [id, patch] of Object.entries(patches)) {
        // A new todo gives way to the server's; a patch of one that has gone is void.
        if (!!patch.id !== todos.has(id)) todos.set(id, patched(todos.get(id), patch));
      }
    }
    return todos;
  },
);

const listsById = derived(
  () => [state.lists],
  () => new Map(state.lists.map((list) => [list.id, list])),
);

export const world = derived(
  () => [shownTodos(), listsById(), state.today, state.me.id],
  (): World => ({ todos: shownTodos(), lists: listsById(), today: state.today, myId: state.me.id }),
);

export const listOf = (id = "") => listsById().get(id);
export const inbox = () => state.lists.find((list) => list.inbox);
export const canWrite = (listId?: string) => listOf(listId)?.role !== "viewer";
export const isShared = (list?: List) => (list?.members.length ?? 0) > 1;
export const writableLists = () => state.lists.filter((list) => list.role !== "viewer" && !list.archived);
export const memberName = (listId: string, id?: string) =>
  listOf(listId)?.members.find((member) => member.id === id)?.name ?? (id === state.me.id ? state.me.name : undefined);

const hasEveryList = () => state.lists.every((list) => list.archived || state.copied.has(list.id));

/** Whether the device has all of a view, and need not ask the server. */
export const hasAllOf = (view: View) =>
  isLocal(view) && !!state.today && (view.list_id ? state.copied.has(view.list_id) : hasEveryList());

/** A list opens in its own order. A card keeps to the order that the model asked for. */
export const isPlanned = (view = state.feed.view) => isWholeList(view) && (isFull() || view.sort === "plan");

export const shownGroups = derived(
  () => [world(), state.feed, isFull()],
  () => outline(todosIn(state.feed, world()), state.feed, world(), isPlanned()),
);

export const todosOnScreen = () => shownGroups().flatMap((group) => group.lines.map((line) => line.todo));

export const sectionsOf = (listId: string) => {
  const todos = [...shownTodos().values()].filter((todo) => todo.list_id === listId && todo.section && isOpen(todo));
  todos.sort((a, b) => +(a.section_order ?? 0) - +(b.section_order ?? 0));
  const made = state.feed.view.list_id === listId ? state.feed.newSections : [];
  return [...new Set([...todos.map((todo) => todo.section ?? ""), ...made])];
};

function countTags(todos: Todo[]) {
  const byName = new Map<string, number>();
  for (const { tags } of todos) for (const name of tags ?? []) byName.set(name, (byName.get(name) ?? 0) + 1);
  const byKey = new Map<string, { name: string; open: number }>();
  for (const [name, open] of byName) {
    const earlier = byKey.get(tagKey(name));
    byKey.set(tagKey(name), { name: earlier?.name ?? name, open: open + (earlier?.open ?? 0) });
  }
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tag]) => tag);
}

/** The sidebar's numbers. Counted here where the device has all, so that they follow a tick at once, and offline. */
export const counts = derived(
  () => [world(), state.copied, state.tags],
  () => {
    const all = world();
    const inList = new Map<string, number>();
    const tagged: Todo[] = [];
    let [today, assigned] = [0, 0];
    for (const todo of all.todos.values()) {
      if (!isOpen(todo) || !state.copied.has(todo.list_id)) continue;
      inList.set(todo.list_id, (inList.get(todo.list_id) ?? 0) + 1);
      if (isForToday(todo, all)) today++;
      if (todo.assignee_id === all.myId) assigned++;
      if (todo.tags) tagged.push(todo);
    }
    for (const list of state.lists) if (!state.copied.has(list.id)) inList.set(list.id, list.open);
    const open = state.lists.reduce((sum, list) => sum + (list.archived ? 0 : (inList.get(list.id) ?? 0)), 0);
    return hasEveryList()
      ? { inList, open, today, assigned, tags: countTags(tagged) }
      : { inList, open, today: 0, assigned: state.assigned_to_me, tags: state.tags };
  },
);
