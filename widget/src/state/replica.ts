/**
 * The device's copy of the todos. Each todo in it is at least as new as its list's entry in `revisions`,
 * so asking the server what changed since those keeps it right, however replies crossed on their way.
 */
import { addDays } from "../model/dates";
import type { Overview, Reply, Todo } from "../model/types";
import { readClock, state, update } from "./store";
import type { Snapshot } from "./types";

/** How long a completed todo stays on the device. */
const KEPT_DAYS = 7;

export const revisions: Record<string, number> = {};

let steps = 0;
/** The step at which each todo was last taken or dropped. */
const updatedAtStep = new Map<string, number>();

/** Taken before a read is sent, to tell later which todos have been heard of since. */
export const nextStep = () => ++steps;
export const hasNewerThan = (step: number, id: string) => (updatedAtStep.get(id) ?? 0) > step;

function merged(old: Todo | undefined, fresh: Todo): Todo {
  // Only reads count subtasks.
  const todo = old?.subtasks_total
    ? { subtasks_done: old.subtasks_done, subtasks_total: old.subtasks_total, ...fresh }
    : fresh;
  if (!todo.more_notes && !todo.comment_count) return todo;
  // What was read whole stands in for the cut form until it is read again.
  const sameStart = todo.more_notes && old && !old.more_notes && old.notes?.startsWith(todo.notes ?? "");
  const earlier = todo.comment_count ? (old?.comments ?? []) : [];
  const latest = todo.comments?.filter(({ id }) => !earlier.some((comment) => comment.id === id)) ?? [];
  const notes = sameStart && { notes: old.notes, more_notes: undefined };
  return { ...todo, ...notes, comments: [...earlier, ...latest], partial: true };
}

interface Source {
  /** For a read. What a write or a sync has brought since then is newer, and stays. */
  sentAt?: number;
  /** Read by id, and so with all notes and comments. */
  whole?: boolean;
  /** From a write, which leaves out the counts of subtasks. */
  written?: boolean;
}

export function mergeTodos(
  { tasks = [], gone = [], lists = [] }: Reply,
  { sentAt = Infinity, whole, written }: Source,
) {
  for (const list of lists) revisions[list.id] ??= list.revision;
  if (!tasks.length && !gone.length) return;
  const todos = new Map(state.todos);
  const step = nextStep();
  for (const id of gone) {
    if (hasNewerThan(sentAt, id)) continue;
    todos.delete(id);
    updatedAtStep.set(id, step);
  }
  for (const fresh of tasks) {
    if (hasNewerThan(sentAt, fresh.id)) continue;
    const old = todos.get(fresh.id);
    todos.set(fresh.id, whole ? fresh : merged(written ? old : old && { ...old, subtasks_total: 0 }, fresh));
    updatedAtStep.set(fresh.id, step);
  }
  update({ todos });
}

/** Drops the todos of these lists that have not been heard of since `step`. */
export function dropStale(listIds: string[], step: number) {
  const isStale = (todo: Todo) => listIds.includes(todo.list_id) && (updatedAtStep.get(todo.id) ?? 0) < step;
  if (listIds.length) mergeTodos({ gone: [...state.todos.values()].filter(isStale).map((todo) => todo.id) }, {});
}

const OVERVIEW = [
  "lists",
  "deleted_lists",
  "tags",
  "assigned_to_me",
  "me",
  "timezone",
  "as_of",
  "day_order",
  "filters",
  "timer",
  "later",
] as const;
const overviewIn = (source: Partial<Overview>) =>
  Object.fromEntries(
    OVERVIEW.map((name) => [name, source[name] === undefined ? state[name] : source[name]]),
  ) as unknown as Overview;

export function applyOverview(reply: Partial<Overview> & { now?: string }) {
  update({ ...overviewIn(reply), skew: reply.now ? Date.parse(reply.now) - Date.now() : state.skew });
  readClock();
}

export function snapshot(): Snapshot {
  const { skew, today, preferences, filterResults } = state;
  const oldest = addDays(today, -KEPT_DAYS);
  const todos = [...state.todos.values()].filter((todo) => !todo.trashed && (todo.completed_at ?? today) >= oldest);
  return {
    ...overviewIn(state),
    skew,
    todos,
    revisions,
    preferences,
    filterResults,
    cachedLists: [...state.cachedLists],
  };
}

export function restoreSnapshot(saved: Snapshot) {
  Object.assign(revisions, saved.revisions);
  update({
    todos: new Map(saved.todos.map((todo) => [todo.id, todo])),
    cachedLists: new Set(saved.cachedLists),
    skew: saved.skew,
    preferences: saved.preferences ?? {},
    filterResults: saved.filterResults ?? {},
  });
  applyOverview(saved);
}
