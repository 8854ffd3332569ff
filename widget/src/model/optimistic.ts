/** Optimistic updates: what a change should lead to, shown until the server has answered. */
import { ARGUMENTS } from "./change";
import { joinDue, timeOf } from "./dates";
import { ancestors, descendants, isOpen } from "./status";
import type { Change, Todo, Todos } from "./types";
import type { ViewContext } from "./views";

/** New values of some fields, where null erases. With an `id`, a whole new todo. Applying it twice changes nothing. */
export type Patch = { [Field in keyof Todo]?: Todo[Field] | null };
export type Patches = Record<string, Patch>;

const FIELDS = Object.fromEntries(Object.entries(ARGUMENTS).map(([field, argument]) => [argument, field]));

export function patched(todo: Todo | undefined, patch: Patch): Todo {
  const next = { ...todo, ...patch };
  for (const field in patch) if (patch[field as keyof Todo] === null) delete next[field as keyof Todo];
  return next as Todo;
}

/** The patches that take these back. */
export function reversed(patches: Patches, todos: Todos): Patches {
  const back = (id: string, patch: Patch): Patch =>
    patch.id
      ? { trashed: true }
      : Object.fromEntries(Object.keys(patch).map((field) => [field, todos.get(id)?.[field as keyof Todo] ?? null]));
  return Object.fromEntries(Object.entries(patches).map(([id, patch]) => [id, back(id, patch)]));
}

function statusPatch(status: Change["status"], today: string): Patch {
  if (status === "completed") return { completed: true, completed_on: today };
  if (status === "cancelled") return { completed: true, completed_on: today, cancelled: true };
  if (status === "open") return { completed: false, completed_on: null, cancelled: null };
  return status === "restored" ? { trashed: null } : {};
}

function ownPatch(todo: Todo, change: Change, { today, myId }: ViewContext): Patch {
  const {
    status,
    add_tags,
    remove_tags,
    clear = [],
    due,
    comment,
    after,
    series,
    was,
    add_subtasks,
    spent,
    on,
    ...fields
  } = change;
  const patch: Record<string, unknown> = statusPatch(status, today);
  for (const [argument, value] of Object.entries(fields)) patch[FIELDS[argument] ?? argument] = value;
  for (const argument of clear) if (argument !== "time") patch[FIELDS[argument] ?? argument] = null;
  if (add_tags || remove_tags) {
    patch.tags = [...(todo.tags ?? []).filter((tag) => !remove_tags?.includes(tag)), ...(add_tags ?? [])];
  }
  if (due) patch.due = timeOf(due) || clear.includes("time") ? due : joinDue(due, timeOf(todo.due));
  if (comment) {
    patch.comments = [...(todo.comments ?? []), { id: "", author_id: myId, when: "", text: comment }];
    patch.comment_count = (todo.comment_count ?? 0) + 1;
  }
  if (spent) patch.spent = (todo.spent ?? 0) + spent;
  if ("due" in patch) Object.assign(patch, { due_at: null, snoozed_until: null, missed: null });
  // Only the server knows the next date. Naming the field lets later actions learn it.
  if (status === "skipped") patch.due = todo.due;
  if ("notes" in patch) patch.more_notes = null;
  if (change.list_id && change.list_id !== todo.list_id)
    Object.assign(patch, { parent: null, section: change.section ?? null });
  return patch;
}

/** Adds the parents' new counts of subtasks. */
export function withProgress(patches: Patches, todos: Todos): Patches {
  const all = { ...patches };
  function count(todo: Todo | undefined, step: number) {
    const parent = todo?.parent && !todo.trashed && todos.get(todo.parent);
    if (!parent) return;
    const { subtasks_done = 0, subtasks_total = 0 } = patched(parent, all[parent.id] ?? {});
    const done = subtasks_done + (todo.completed ? step : 0);
    all[parent.id] = { ...all[parent.id], subtasks_done: done, subtasks_total: subtasks_total + step };
  }
  for (const [id, patch] of Object.entries(patches)) {
    if (!("completed" in patch || "trashed" in patch || "parent" in patch)) continue;
    count(todos.get(id), -1);
    count(patched(todos.get(id), patch), 1);
  }
  return all;
}

/** With what follows for subtasks and parents. */
export function optimisticPatches(named: Todo[], change: Change, viewContext: ViewContext): Patches {
  const { status, list_id, section, clear } = change;
  const { todos, today } = viewContext;
  const patches: Patches = {};
  const put = (todo: Todo, patch: Patch) => {
    patches[todo.id] = { ...patches[todo.id], ...patch };
  };
  const closes = status === "completed" || status === "cancelled";
  const moves = list_id || section || clear?.includes("section");
  for (const todo of closes || moves || status === "restored" ? descendants(named, todos) : []) {
    if (closes ? isOpen(todo) : status === "restored") put(todo, statusPatch(status, today));
    if (moves) put(todo, { section: section ?? null, ...(list_id && { list_id }) });
  }
  for (const todo of named) {
    if (status === "open") for (const parent of ancestors(todo, todos)) put(parent, statusPatch(status, today));
    put(todo, ownPatch(todo, change, viewContext));
  }
  const all = withProgress(patches, todos);
  // Closing a parent closes the subtasks that are not on this device too.
  for (const id of closes ? Object.keys(patches) : []) {
    const total = todos.get(id)?.subtasks_total;
    if (total) all[id] = { ...all[id], subtasks_done: total };
  }
  return all;
}
