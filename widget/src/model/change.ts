/** From edits in the editor to the arguments of `update_todos`. */
import { timeOf } from "./dates";
import type { Change, Todo } from "./types";

/** The fields that a change calls by another name than a todo does. */
export const ARGUMENTS = {
  assignee_id: "assignee",
  rotate_ids: "rotate",
  notify_ids: "notify",
  blocker_ids: "blocked_by",
  snoozed_until: "snooze",
} as const;

/** All ways of being empty read as null. */
const plain = (value: unknown) => (value && (value as []).length !== 0 ? value : null);
export const same = (a: unknown, b: unknown) => JSON.stringify(plain(a)) === JSON.stringify(plain(b));

function trimmed(edits: Partial<Todo>, todo: Todo): Partial<Todo> {
  const { title, notes, remind_at, skip_dates } = edits;
  return {
    ...edits,
    ...(title !== undefined && { title: title.replace(/\s*\n\s*/g, " ").trim() || todo.title }),
    ...(notes !== undefined && notes !== todo.notes && { notes: notes.trim() }),
    ...(skip_dates && { skip_dates: skip_dates.filter(Boolean) }),
    ...(remind_at && { remind_at: remind_at.filter(Boolean) }),
  };
}

/** Only what differs from `todo`, with what it was: an edit made elsewhere survives, or stops this one. */
export function changeOf(todo: Todo, { tags, ...edits }: Partial<Todo>): Change {
  const change: Change = {};
  const clear: string[] = [];
  const was: Record<string, unknown> = {};
  if (!(edits.repeat ?? todo.repeat)) delete edits.repeat_from;
  for (const [field, value] of Object.entries(trimmed(edits, todo))) {
    const old = todo[field as keyof Todo];
    if (same(value, old ?? (field === "repeat_from" && "due"))) continue;
    const argument = ARGUMENTS[field as keyof typeof ARGUMENTS] ?? field;
    was[field] = plain(old);
    if (plain(value)) Object.assign(change, { [argument]: value });
    else clear.push(argument);
  }
  if (change.due && timeOf(todo.due) && !timeOf(change.due)) clear.push("time");
  const added = [...new Set(tags)].filter((tag) => !todo.tags?.includes(tag));
  const removed = tags && todo.tags?.filter((tag) => !tags.includes(tag));
  if (added.length) change.add_tags = added;
  if (removed?.length) change.remove_tags = removed;
  if (clear.length) change.clear = clear;
  if (Object.keys(was).length) change.was = was;
  return change;
}
