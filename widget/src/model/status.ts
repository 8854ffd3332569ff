/** A todo's status. Overdue, today, on hold and recipient repeat the server's rules; tests/rules/cases.json tests both. */
import { dayOf, timeOf } from "./dates";
import { EVERYONE, type List, type Todo, type Todos } from "./types";

export const SOMEDAY = "someday";

export const isOpen = (todo: Todo) => !todo.completed && !todo.trashed;

/** `now` and `today` are on the user's clock. */
export interface Clock {
  instant: number;
  now: string;
  today: string;
}

export const isPastDeadline = ({ deadline }: Todo, today: string) => !!deadline && deadline < today;

export function isPastDue(todo: Todo, todos: Todos, { instant, now, today }: Clock): boolean {
  const { due, due_at } = todo;
  const passed = due_at ? Date.parse(due_at) <= instant : !!due && (timeOf(due) ? due <= now : due < today);
  return passed && !isOnHold(todo, todos, today);
}

export const isOverdue = (todo: Todo, todos: Todos, clock: Clock) =>
  isOpen(todo) && (isPastDeadline(todo, clock.today) || isPastDue(todo, todos, clock));

export const isForToday = (todo: Todo, todos: Todos, today: string) =>
  isPastDeadline(todo, today) ||
  ((todo.start === today || (daysOf(todo)[0] ?? "~") <= today) && !isOnHold(todo, todos, today));

export const claimOn = (todo: Todo, instant: number) =>
  isOpen(todo) && Date.parse(todo.claimed_until ?? "") > instant ? todo.claimed_by : undefined;

/** Its own start, or a parent's, is still to come. */
export const isOnHold = (todo: Todo, todos: Todos, today: string) =>
  [todo, ...ancestors(todo, todos), { start: todo.list_start }].some(
    ({ start }) => !!start && (start === SOMEDAY || start > today),
  );

/** Put off by itself or with a parent. Its list's hold does not count. */
export const isPutOff = (todo: Todo, todos: Todos) =>
  todo.start === SOMEDAY || (!!todo.parent && ancestors(todo, todos).some(({ start }) => start === SOMEDAY));

export const isSomeday = (todo: Todo, todos: Todos) => todo.list_start === SOMEDAY || isPutOff(todo, todos);

export const isOthers = ({ assignee_id }: Todo, myId: string) => !!assignee_id && assignee_id !== myId;

/** A closed occurrence of a repeat, or a subtask of one. */
export const isPastOccurrence = (todo: Todo, todos: Todos) =>
  [todo, ...ancestors(todo, todos)].some((each) => each.completed && (each.repeat || each.next_id));

/** The members for whom it rings. */
export function recipientsOf({ assignee_id, author_id, notify_ids = [] }: Todo, { members }: List) {
  const byId = (wanted?: string) => members.find(({ id }) => id === wanted);
  const first = byId(assignee_id) ?? byId(author_id) ?? members.find(({ role }) => role === "owner");
  return members.filter((member) => member === first || [member.id, EVERYONE].some((id) => notify_ids.includes(id)));
}

/** A blocker that is not on the device is closed. */
export const isBlocked = (todo: Todo, todos: Todos) =>
  !!todo.blocker_ids?.flatMap((id) => todos.get(id) ?? []).some(isOpen);

/** The days on which a todo asks for attention, earliest first. */
export function daysOf({ due, deadline }: Todo): string[] {
  if (due && deadline) return [dayOf(due), deadline].sort();
  return due ? [dayOf(due)] : deadline ? [deadline] : [];
}

function childrenByParent(todos: Todos): Map<string, Todo[]> {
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
