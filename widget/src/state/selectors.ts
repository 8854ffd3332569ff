/** What follows from the store. Each is worked out again only when what it rests on has changed. */

import { itemsByDay } from "../model/calendar";
import { addDays, daysFrom } from "../model/dates";
import { localTodo } from "../model/local-todo";
import { patched } from "../model/optimistic";
import { type Group, outline } from "../model/outline";
import { isForToday, isOpen, isOthers, isPutOff, SOMEDAY } from "../model/status";
import type { List, Todo, Todos, View } from "../model/types";
import { folded, isLocal, isWholeList, tagKey, todosIn, type ViewContext, viewKey } from "../model/views";
import { isFull, state } from "./store";

function memoized<T>(inputs: () => unknown[], work: () => T): () => T {
  let last: unknown[] = [];
  let value: T;
  return () => {
    const current = inputs();
    if (current.some((input, place) => input !== last[place])) value = work();
    last = current;
    return value;
  };
}

const holdsAndMembers = memoized(
  () => [state.lists],
  () => state.lists.map((list) => list.id + list.start + list.members.map(({ id }) => id)).join(),
);

/** A todo that has not changed keeps its object, so its row is not drawn again. */
const localCache = memoized(
  () => [state.timezone, holdsAndMembers()],
  () => new WeakMap<Todo, Todo>(),
);

export const localTodos = memoized(
  () => [state.todos, localCache()],
  (): Todos => {
    const [cache, todos] = [localCache(), new Map<string, Todo>()];
    for (const stored of state.todos.values()) {
      const todo = cache.get(stored) ?? localTodo(stored, state.timezone, listOf(stored.list_id));
      cache.set(stored, todo);
      todos.set(todo.id, todo);
    }
    return todos;
  },
);

export const shownTodos = memoized(
  () => [localTodos(), state.actions],
  (): Todos => {
    const pending = state.actions.filter((action) => action.status !== "refused");
    if (!pending.length) return localTodos();
    const todos = new Map(localTodos());
    for (const { patches } of pending) {
      for (const [id, patch] of Object.entries(patches)) {
        // A new todo gives way to the server's; a patch of one that has gone is void.
        if (!!patch.id !== todos.has(id)) todos.set(id, patched(todos.get(id), patch));
      }
    }
    return todos;
  },
);

const listsById = memoized(
  () => [state.lists, state.actions.findLast((action) => action.sections && action.status !== "refused")],
  () => {
    const pending = Object.assign({}, ...state.actions.map(({ status, sections }) => status !== "refused" && sections));
    return new Map(
      state.lists.map((list) => [list.id, { ...list, sections: pending[list.id] ?? list.sections } as List]),
    );
  },
);

const dayOrder = () =>
  state.actions.findLast((action) => action.dayOrder && action.status !== "refused")?.dayOrder ?? state.day_order;

export const viewContext = memoized(
  () => [shownTodos(), listsById(), state.today, state.me.id, dayOrder()],
  (): ViewContext => ({
    todos: shownTodos(),
    lists: listsById(),
    today: state.today,
    myId: state.me.id,
    dayOrder: dayOrder(),
  }),
);

export const calendarItems = memoized(
  () => [shownTodos(), listsById(), state.later],
  () => itemsByDay(shownTodos(), listsById(), state.later),
);

export const listOf = (id = "") => listsById().get(id);
export const listName = (id: string) => listOf(id)?.name ?? state.deleted_lists[id] ?? "";
export const inbox = () => state.lists.find((list) => list.inbox);
export const canWrite = (listId?: string) => listOf(listId)?.role !== "viewer";
export const isShared = (list?: List) => (list?.members.length ?? 0) > 1;
export const isListOnHold = (list?: List) => list?.start === SOMEDAY || (list?.start ?? "") > state.today;
export const writableLists = () => state.lists.filter((list) => list.role !== "viewer" && !list.archived);
export const memberName = (listId: string, id?: string) =>
  listOf(listId)?.members.find((member) => member.id === id)?.name ??
  listOf(listId)?.former_members?.[id ?? ""] ??
  (id === state.me.id ? state.me.name : undefined);

const hasEveryList = () => state.lists.every((list) => list.archived || state.cachedLists.has(list.id));

/** Whether the device has all of a view, and need not ask the server. */
export const hasAllOf = (view: View) =>
  isLocal(view) && !!state.today && (view.list_id ? state.cachedLists.has(view.list_id) : hasEveryList());

/** A list opens in its own order. A card keeps to the order that the model asked for. */
export const isInManualOrder = (view = state.listing.view) => isWholeList(view) && (isFull() || view.sort === "plan");

/** Further ahead, daily repeats would bury the few todos that there are. */
const LATER_DAYS = 14;

export const listsLaterDates = () => isFull() && viewKey(state.listing.view) === viewKey({ view: "upcoming" });

/** The days on which Upcoming lists the later dates of repeats. */
export const daysWithLaterDates = () =>
  listsLaterDates() && state.today
    ? daysFrom(addDays(state.today, 1), addDays(state.today, LATER_DAYS)).filter((day) =>
        calendarItems()
          .get(day)
          ?.some((item) => !item.field),
      )
    : [];

export const shownGroups = memoized(
  () => [viewContext(), state.listing, isFull(), state.later],
  () => {
    const { listing } = state;
    const days = listing.view.day ? [listing.view.day] : daysWithLaterDates();
    return outline(todosIn(listing, viewContext()), listing, viewContext(), isInManualOrder(), days);
  },
);

export const isInDayOrder = (view = state.listing.view) => view.view === "today" && isFull();
export const isBoard = () => isInManualOrder() && !!state.preferences[`board ${state.listing.view.list_id}`];

/** What the user is not working on. It starts folded, and is not counted. */
export const isSetAside = ({ kind, name }: Group) =>
  isFull() && kind === "period" && (name === "others" || (name === "someday" && isInManualOrder()));
export const foldKey = ({ kind, name }: Group) => `fold ${state.listing.view.list_id ?? ""} ${kind} ${name}`;

/** The todo that was just added or moved is never hidden. */
export const isFolded = (group: Group) =>
  (state.preferences[foldKey(group)] ?? isSetAside(group)) &&
  !group.lines.some(({ todo }) => todo.id === state.reveal?.id);

export const todosOnScreen = () =>
  shownGroups().flatMap((group) => (isFolded(group) ? [] : group.lines.map((line) => line.todo)));

const titleKey = (listId: string, title: string) => `${listId} ${folded(title.trim())}`;

const todosByTitle = memoized(
  () => [shownTodos()],
  () => {
    const recency = (todo?: Todo) => (!todo ? "" : todo.completed ? (todo.completed_at ?? "z") : "~");
    const found = new Map<string, Todo>();
    for (const todo of shownTodos().values()) {
      const key = titleKey(todo.list_id, todo.title);
      if (!todo.trashed && !todo.parent && recency(todo) >= recency(found.get(key))) found.set(key, todo);
    }
    return found;
  },
);

/** The list's todo of that title: an open one, or else the one that was completed last. */
export const namesakeOf = (listId = "", title = "") => todosByTitle().get(titleKey(listId, title));

export const sectionsOf = (listId: string) => listOf(listId)?.sections ?? [];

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
export const counts = memoized(
  () => [viewContext(), state.cachedLists, state.tags],
  () => {
    const all = viewContext();
    const inList = new Map<string, number>();
    const tagged: Todo[] = [];
    let [today, assigned, putOff] = [0, 0, 0];
    for (const todo of all.todos.values()) {
      if (!isOpen(todo) || !state.cachedLists.has(todo.list_id)) continue;
      if (isPutOff(todo, all.todos)) putOff++;
      else inList.set(todo.list_id, (inList.get(todo.list_id) ?? 0) + 1);
      if (isForToday(todo, all.todos, all.today) && !isOthers(todo, all.myId)) today++;
      if (todo.assignee_id === all.myId) assigned++;
      if (todo.tags) tagged.push(todo);
    }
    for (const list of state.lists) if (!state.cachedLists.has(list.id)) inList.set(list.id, list.open);
    const open = state.lists.reduce((sum, list) => sum + (list.archived ? 0 : (inList.get(list.id) ?? 0)), putOff);
    return hasEveryList()
      ? { inList, open, today, assigned, tags: countTags(tagged) }
      : { inList, open, today: 0, assigned: state.assigned_to_me, tags: state.tags };
  },
);
