/** What the calendar shows on each day. */
import { dayOf, timeOf } from "./dates";
import { isOpen, SOMEDAY } from "./status";
import type { List, Overview, Todo, Todos } from "./types";

const DATE_FIELDS = ["due", "deadline", "start"] as const;
export type DateField = (typeof DATE_FIELDS)[number];

export interface CalendarItem {
  todo: Todo;
  /** Which of the todo's dates this is. A later date of a repeat is none of them, and cannot be moved. */
  field?: DateField;
  when: string;
}

export const fieldOn = (todo: Todo, day = "") => DATE_FIELDS.find((field) => todo[field]?.startsWith(day));

export function itemsByDay(
  todos: Todos,
  lists: ReadonlyMap<string, List>,
  later: Overview["later"],
): Map<string, CalendarItem[]> {
  const days = new Map<string, CalendarItem[]>();
  function put(item: CalendarItem) {
    const day = dayOf(item.when);
    const items = days.get(day);
    if (!items) days.set(day, [item]);
    else if (items.at(-1)?.todo !== item.todo) items.push(item);
  }
  for (const todo of todos.values()) {
    if (!isOpen(todo) || lists.get(todo.list_id)?.archived) continue;
    for (const field of DATE_FIELDS) {
      const when = todo[field];
      if (when && when !== SOMEDAY) put({ todo, field, when });
    }
    for (const when of (todo.repeat && later[todo.id]) || []) put({ todo, when });
  }
  // A full day shows only its first items, and what recurs is the least news.
  const rank = ({ field, when }: CalendarItem) => `${field ? (field === "deadline" ? 0 : 1) : 2}${timeOf(when)}`;
  for (const items of days.values()) items.sort((a, b) => +(rank(a) > rank(b)) - +(rank(a) < rank(b)));
  return days;
}
