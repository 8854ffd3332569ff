/** What a user can do to todos. One action is one change on the server, and so one undo, whatever its size. */
import { same } from "../model/change";
import { optimisticPatches, withProgress } from "../model/optimistic";
import { ancestors, descendants, isOpen } from "../model/status";
import type { Change, Reply, Todo } from "../model/types";
import { dueInWords } from "../text/format";
import { t } from "../text/language";
import { perform } from "./outbox";
import { localTodos, shownTodos, viewContext } from "./selectors";
import { state, update } from "./store";
import type { Intent } from "./types";

const DOUBLE_CLICK_MS = 400;
let lastTick = { id: "", at: 0 };

/** Subtasks follow their parent; naming them too would detach them from it. */
function topmost(todos: Todo[]): Todo[] {
  const ids = new Set(todos.map((todo) => todo.id));
  return todos.filter((todo) => !ancestors(todo, shownTodos()).some((parent) => ids.has(parent.id)));
}

interface Extras extends Partial<Intent> {
  reword?: (reply: Reply) => string | undefined;
}

/** `was` in the server's terms, so that a change of zone is not taken for an edit. */
function asStored(id: string, was: Record<string, unknown>) {
  const [local, stored] = [localTodos().get(id), state.todos.get(id)];
  const fact = (field: keyof Todo) => (same(was[field], local?.[field]) ? (stored?.[field] ?? null) : was[field]);
  return Object.fromEntries(Object.keys(was).map((field) => [field, fact(field as keyof Todo)]));
}

export function changeTodos(todos: Todo[], change: Change, done: string, { reword, patches, ...more }: Extras = {}) {
  const follows =
    change.list_id || change.section || change.status === "completed" || change.clear?.includes("section");
  const named = follows ? topmost(todos) : todos;
  const ids = named.map((todo) => todo.id);
  const predicted = optimisticPatches(named, change, viewContext());
  for (const [id, patch] of Object.entries(patches ?? {})) predicted[id] = { ...predicted[id], ...patch };
  const was = change.was && asStored(ids[0] ?? "", change.was);
  const input = { changes: [{ ...(ids.length === 1 ? { id: ids[0] } : { where: { ids } }), ...change, was }] };
  perform({ tool: "update_todos", input, patches: predicted, subject: t.named(todos), done, ...more }, reword);
}

export function setStatus(todos: Todo[], status: "open" | "completed" | "cancelled") {
  const all = shownTodos();
  const along =
    status === "open" ? todos.flatMap((todo) => ancestors(todo, all)) : descendants(todos, all).filter(isOpen);
  const ticked = new Set([...state.listing.ticked, ...[...todos, ...along].map((todo) => todo.id)]);
  update({ listing: { ...state.listing, ticked } });
  const done = { open: t.didReopen, completed: t.didComplete, cancelled: t.didCancel }[status](todos);
  changeTodos(todos, { status }, done, {
    reword({ tasks }) {
      const next = localTodos().get(tasks?.find((todo) => isOpen(todo) && todo.repeat)?.id ?? "")?.due;
      return status === "completed" && todos.length === 1 && next ? t.nextOccurrence(dueInWords(next)) : undefined;
    },
  });
}

/** False for the second half of a double click, which would take the tick back. */
export function tick(todo: Todo): boolean {
  const at = performance.now();
  if (lastTick.id === todo.id && at - lastTick.at < DOUBLE_CLICK_MS) return false;
  lastTick = { id: todo.id, at };
  setStatus([todo], todo.completed ? "open" : "completed");
  return true;
}

export const restore = (todos: Todo[]) => changeTodos(todos, { status: "restored" }, t.didRestore(todos));

export function trash(todos: Todo[]) {
  const all = shownTodos();
  const going = [...todos, ...descendants(todos, all)].filter((todo) => !todo.trashed);
  perform({
    tool: "delete_todos",
    input: { ids: topmost(todos).map((todo) => todo.id) },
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

export const undoChange = (change: string) =>
  perform({ tool: "undo", input: { change }, patches: {}, subject: t.undo, done: t.undone });
