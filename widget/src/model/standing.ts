/** How a todo stands at this moment. The server gives the instants; only their passing is judged here. */
import { dayOf } from "./dates";
import type { Todo, Todos } from "./types";

export const SOMEDAY = "someday";

export const isOpen = (todo: Todo) => !todo.completed && !todo.trashed;

export const isOverdue = (todo: Todo, instant: number) =>
  isOpen(todo) && !!todo.overdue_at && Date.parse(todo.overdue_at) <= instant;

export const claimOn = (todo: Todo, instant: number) =>
  isOpen(todo) && Date.parse(todo.claimed_until ?? "") > instant ? todo.claimed_by : undefined;

/** Its own start, or a parent's, is still to come. */
export function isWaiting(todo: Todo, todos: Todos, today: string): boolean {
  if (todo.start && (todo.start === SOMEDAY || todo.start > today)) return true;
  if (!todo.parent) return false;
  const parent = todos.get(todo.parent);
  return parent ? isWaiting(parent, todos, today) : !!todo.waiting;
}

/** The ids of its blockers that are still open. */
export const openBlockers = (todo: Todo, todos: Todos) =>
  (todo.blocker_ids ?? []).filter((id) => {
    const blocker = todos.get(id);
    return blocker ? isOpen(blocker) : todo.blocked_by?.includes(id);
  });

/** The days on which a todo asks for attention, earliest first. */
export function daysOf({ due, deadline }: Todo): string[] {
  if (due && deadline) return [dayOf(due), deadline].sort();
  return due ? [dayOf(due)] : deadline ? [deadline] : [];
}

export function childrenByParent(todos: Todos): Map<string, Todo[]> {
  const children = new Map<string, Todo[]>();
  for (const todo of todos.values()) {
    if (todo.parent && !children.get(todo.parent)?.push(todo)) children.set(todo.parent, [todo]);
  }
  return children;
}

/** All that lies under these todos, at any depth. */
export function descendants(roots: Todo[], todos: Todos): Todo[] {
  const children = childrenByParent(todos);
  const under = ({ id }: Todo): Todo[] => (children.get(id) ?? []).flatMap((child) => [child, ...under(child)]);
  return [...new Set(roots.flatMap(under))];
}

export function ancestors(todo: Todo, todos: Todos): Todo[] {
  const parent = todos.get(todo.parent ?? "");
  return parent ? [parent, ...ancestors(parent, todos)] : [];
}
