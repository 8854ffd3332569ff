/** What a user can do to todos. One action is one change on the server, and so one undo, whatever its size. */
import type { DateField } from "../model/calendar";
import { same } from "../model/change";
import { optimisticPatches, withProgress } from "../model/optimistic";
import { ancestors, descendants, isOpen } from "../model/status";
import { type Change, MOST_ADDED, type Reply, type Todo } from "../model/types";
import { dueInWords, spentInWords } from "../text/format";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { perform } from "./outbox";
import { localTodos, memberName, shownTodos, viewContext } from "./selectors";
import { call, failureOf, isTransient } from "./server";
import { ask, holdInPlace, state } from "./store";
import type { Intent, Notice } from "./types";

const DOUBLE_CLICK_MS = 400;
let lastTick = { id: "", at: 0 };

/** Subtasks follow their parent; naming them too would detach them from it. */
function topmost(todos: Todo[]): Todo[] {
  const ids = new Set(todos.map((todo) => todo.id));
  return todos.filter((todo) => !ancestors(todo, shownTodos()).some((parent) => ids.has(parent.id)));
}

type Extras = Partial<Intent> & Pick<Notice, "reword">;

/** `was` in the server's terms, so that a change of zone is not taken for an edit. */
function asStored(id: string, was: Record<string, unknown>) {
  const [local, stored] = [localTodos().get(id), state.todos.get(id)];
  const fact = (field: keyof Todo) => (same(was[field], local?.[field]) ? (stored?.[field] ?? null) : was[field]);
  return Object.fromEntries(Object.keys(was).map((field) => [field, fact(field as keyof Todo)]));
}

const SETTLING: Change["status"][] = ["completed", "cancelled", "skipped"];

/** A change of a repeat is meant for the occurrence on screen, however late it reaches the server. */
function changeFor(todo: Todo, change: Change) {
  const repeats = todo.repeat && isOpen(todo);
  const settles = repeats && SETTLING.includes(change.status);
  const was = { ...(settles && { due: todo.due }), ...(repeats && change.was && { completed: false }), ...change.was };
  const through =
    settles && change.status === "completed" ? new Date(Date.now() + state.skew).toISOString() : undefined;
  return { id: todo.id, ...change, through, was: Object.keys(was).length ? asStored(todo.id, was) : undefined };
}

export function changeTodos(todos: Todo[], change: Change, done: string, { reword, patches, ...more }: Extras = {}) {
  const follows =
    change.list_id || change.section || change.status === "completed" || change.clear?.includes("section");
  const named = follows ? topmost(todos) : todos;
  const predicted = optimisticPatches(named, change, viewContext());
  for (const [id, patch] of Object.entries(patches ?? {})) predicted[id] = { ...predicted[id], ...patch };
  const repeats = SETTLING.includes(change.status) ? named.filter((todo) => todo.repeat) : [];
  const singly = new Set(named.length === 1 ? named : repeats.slice(0, MOST_ADDED - 1));
  const ids = named.flatMap((todo) => (singly.has(todo) ? [] : todo.id));
  const changes = [
    ...[...singly].map((todo) => changeFor(todo, change)),
    ...(ids.length ? [{ where: { ids }, ...change }] : []),
  ];
  perform(
    { tool: "update_todos", input: { changes }, patches: predicted, subject: t.named(todos), done, ...more },
    reword,
  );
}

/** `edits` are applied first, in the same change. */
export function setStatus(todos: Todo[], status: "open" | "completed" | "cancelled", edits?: Change, extras?: Extras) {
  const all = shownTodos();
  const along =
    status === "open" ? todos.flatMap((todo) => ancestors(todo, all)) : descendants(todos, all).filter(isOpen);
  holdInPlace([...todos, ...along], state.listing.view.status === "completed");
  const done = { open: t.didReopen, completed: t.didComplete, cancelled: t.didCancel }[status](todos);
  changeTodos(todos, { ...edits, status }, done, {
    ...extras,
    reword({ tasks }) {
      const next = localTodos().get(tasks?.find((todo) => isOpen(todo) && todo.repeat)?.id ?? "");
      if (status !== "completed" || todos.length > 1 || !next?.due) return;
      const turn = next.rotate_ids && memberName(next.list_id, next.assignee_id);
      return t.nextOccurrence([dueInWords(next.due), turn].filter(Boolean).join(" · "));
    },
  });
}

/** False for the second half of a double click, which would take the tick back. */
export function tick(todo: Todo, edits?: Change, extras?: Extras): boolean {
  const at = performance.now();
  if (lastTick.id === todo.id && at - lastTick.at < DOUBLE_CLICK_MS) return false;
  lastTick = { id: todo.id, at };
  setStatus([todo], todo.completed ? "open" : "completed", edits, extras);
  return true;
}

export const restore = (todos: Todo[]) => changeTodos(todos, { status: "restored" }, t.didRestore(todos));

export function trash(todos: Todo[]) {
  const all = shownTodos();
  const going = [...todos, ...descendants(todos, all)].filter((todo) => !todo.trashed);
  const named = topmost(todos);
  // What someone has written meanwhile must not go to the trash unseen.
  const textOf = ({ title, notes = "", more_notes, comment_count = 0 }: Todo) => ({
    title,
    comment_count,
    ...(!more_notes && { notes }),
  });
  const was = Object.fromEntries(named.slice(0, MOST_ADDED).map((todo) => [todo.id, textOf(todo)]));
  perform({
    tool: "delete_todos",
    input: { ids: named.map((todo) => todo.id), was },
    patches: withProgress(Object.fromEntries(going.map(({ id }) => [id, { trashed: true }])), all),
    subject: t.named(todos),
    done: t.didDelete(todos),
  });
}

export const snooze = (todo: Todo, until: string) =>
  changeTodos([todo], { snooze: until }, t.didSnooze(dueInWords(until)));

export function comment(todo: Todo, text: string) {
  changeTodos([todo], { comment: text }, t.didComment, {
    typed: { text, editor: { kind: "editor", id: todo.id, comment: text } },
  });
}

export const logTime = (todo: Todo, spent: number, on: string) =>
  changeTodos([todo], { spent, on }, t.didLog(spentInWords(spent)));

/** A due keeps its time, and a repeat its series. */
export function moveToDay(todo: Todo, field: DateField, day: string) {
  if (todo[field]?.startsWith(day)) return;
  const done = t.didMoveToDay(todo, dueInWords(day));
  changeTodos(
    [todo],
    { [field]: day, was: { [field]: todo[field] } },
    field === "due" ? done : t.labelled(t.field[field], done),
  );
}

export const endSnooze = (todo: Todo) => changeTodos([todo], { clear: ["snooze"] }, t.didEdit([todo]));

const NOT_UNDONE = ["already_undone", "nothing_left_to_revert", "list_stays"];

function undoChange(change: string) {
  perform({ tool: "undo", input: { change }, patches: {}, subject: t.undo, done: t.undone }, ({ total, warnings }) =>
    !total && warnings?.some(({ code }) => NOT_UNDONE.includes(code)) ? t.nothingUndone : undefined,
  );
}

/** An old change may have been built on since, so the user is asked before that work goes with it. */
export async function undoFromHistory(change: string) {
  const { warnings } = await call("undo", { change, preview: true }).catch((error): Reply => {
    if (isTransient(failureOf(error))) throw error;
    return {}; // The undo itself will be refused, and say why.
  });
  const warning = warnings?.find(({ code }) => code === "later_work_trashed");
  if (warning) ask(t.askUndo, messageText(warning), { [t.undo]: () => undoChange(change) });
  else undoChange(change);
}
