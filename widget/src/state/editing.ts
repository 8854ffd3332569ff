/** The editor's edits stay apart from the stored todo, and only the difference is sent. */
import { changeOf } from "../model/change";
import { withProgress } from "../model/optimistic";
import { type Change, MOST_ADDED, type Todo } from "../model/types";
import { editsInWords } from "../text/format";
import { t } from "../text/language";
import { linesOf, newTodos, readLine } from "./adding";
import { host } from "./host";
import { shownTodos } from "./selectors";
import { ask, isFull, state, update } from "./store";
import { refresh } from "./sync";
import { changeTodos, setStatus, tick } from "./todo-actions";
import type { EditorSheet } from "./types";

/** The todos that have been open in the editor. One may leave the device while the user is still typing. */
const lastSeen = new Map<string, Todo>();

export function editedTodo({ id }: EditorSheet): Todo | undefined {
  const todo = shownTodos().get(id) ?? lastSeen.get(id);
  if (todo) lastSeen.set(id, todo);
  return todo;
}

/** Opens the whole app: in fullscreen if the host grants it, else in place. */
export async function expand() {
  update((await host.goFullscreen?.()) ? { fullscreen: true } : { expanded: true });
  refresh();
}

export async function openEditor(sheet: EditorSheet) {
  if (!isFull()) await expand();
  update({
    sheet: { ...sheet, back: state.sheet?.kind === "editor" && state.sheet.id !== sheet.id ? state.sheet : undefined },
  });
}

export function amendEditor(more: Partial<EditorSheet>) {
  if (state.sheet?.kind === "editor") update({ sheet: { ...state.sheet, ...more } });
}

export function edit(more: Partial<Todo>) {
  const { sheet } = state;
  if (sheet?.kind !== "editor") return;
  const stored = editedTodo(sheet);
  const before = Object.fromEntries(Object.keys(more).map((field) => [field, stored?.[field as keyof Todo]]));
  amendEditor({ edits: { ...sheet.edits, ...more }, base: { ...before, ...sheet.base } });
}

function changeIn(sheet: EditorSheet): Change {
  const todo = editedTodo(sheet);
  return todo ? changeOf({ ...todo, ...sheet.base }, sheet.edits ?? {}) : {};
}

export const hasEdits = (sheet: EditorSheet) =>
  Object.keys(changeIn(sheet)).length > 0 || !!sheet.subtask?.trim() || !!sheet.comment?.trim();

/** All that is typed in the editor as one change, and so one undo, with what its action needs besides. */
function typedIn(sheet: EditorSheet, todo: Todo, fields = changeIn(sheet)) {
  const { id, edits, subtask = "", ignored = [] } = sheet;
  const comment = sheet.comment?.trim() || undefined;
  const readings = linesOf(subtask)
    .slice(0, MOST_ADDED)
    .map((line) => readLine(line, ignored, todo));
  const { items, patches } = newTodos(readings, todo);
  const change: Change = { ...fields, ...(comment && { comment }), ...(items.length && { add_subtasks: items }) };
  const text = [editsInWords({ ...todo, ...edits }, fields), subtask, comment].filter(Boolean).join("\n");
  const typed = text ? { text, editor: { kind: "editor" as const, id, edits, subtask, comment } } : undefined;
  return [change, { typed, patches: withProgress(patches, shownTodos()) }] as const;
}

function sendEdits(sheet: EditorSheet, fields: Change) {
  const todo = editedTodo(sheet);
  if (!todo) return;
  const [change, extras] = typedIn(sheet, todo, fields);
  const done = (change.status === "restored" ? t.didRestore : t.didEdit)([
    { ...todo, title: change.title ?? todo.title },
  ]);
  if (Object.keys(change).length) changeTodos([todo], change, done, extras);
}

export function saveEditor(sheet: EditorSheet) {
  const change = changeIn(sheet);
  const keepsRule = editedTodo(sheet)?.repeat && !change.repeat && !change.clear?.includes("repeat");
  const save = (series?: true) => () => {
    sendEdits(sheet, series ? { ...change, series } : change);
    update({ sheet: sheet.back });
  };
  if (change.due && keepsRule) ask(t.whichOnes, t.whichOnesHint, { [t.onlyThis]: save(), [t.allToCome]: save(true) });
  else save()();
}

export const giveUp = (sheet: EditorSheet, todo: Todo) => setStatus([todo], "cancelled", ...typedIn(sheet, todo));
export const restoreEdited = (sheet: EditorSheet) => sendEdits(sheet, { ...changeIn(sheet), status: "restored" });

/** The edits come first, so that a repeat's next occurrence has them. */
export function tickEdited(sheet: EditorSheet, todo: Todo): boolean {
  const ticked = tick(todo, ...typedIn(sheet, todo));
  if (ticked) update({ sheet: { kind: "editor", id: sheet.id, back: sheet.back } });
  return ticked;
}

export function revertEdit(field: string) {
  if (state.sheet?.kind !== "editor") return;
  const { [field as keyof Todo]: _, ...edits } = state.sheet.edits ?? {};
  amendEditor({ edits });
}

export function cancelEditor(sheet: EditorSheet) {
  if (hasEdits(sheet)) update({ notice: { text: t.discarded, undo: () => openEditor(sheet) } });
  update({ sheet: sheet.back });
}
