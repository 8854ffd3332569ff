/** The editor's edits stay apart from the stored todo, and only the difference is sent. */
import { changeOf } from "../model/change";
import { type Change, MOST_ADDED, type Todo } from "../model/types";
import { editsInWords } from "../text/format";
import { t } from "../text/language";
import { add, linesOf, readLine } from "./adding";
import { host } from "./host";
import { shownTodos } from "./selectors";
import { isFull, state, update } from "./store";
import { refresh } from "./sync";
import { changeTodos, comment, setStatus } from "./todo-actions";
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

export function sendEdits(sheet: EditorSheet, change: Change) {
  const todo = editedTodo(sheet);
  if (!todo) return;
  const { id, edits = {} } = sheet;
  const subtasks = linesOf(sheet.subtask ?? "").slice(0, MOST_ADDED);
  if (subtasks.length)
    add(
      subtasks.map((line) => readLine(line, sheet.ignored ?? [], todo)),
      todo,
    );
  if (sheet.comment?.trim()) comment(todo, sheet.comment.trim());
  if (!Object.keys(change).length) return;
  const typed = { text: editsInWords({ ...todo, ...edits }, change), editor: { kind: "editor" as const, id, edits } };
  changeTodos([todo], change, t.didEdit([{ ...todo, title: change.title ?? todo.title }]), { typed });
}

export function saveEditor(sheet: EditorSheet) {
  const change = changeIn(sheet);
  const keepsRule = editedTodo(sheet)?.repeat && !change.repeat && !change.clear?.includes("repeat");
  if (change.due && keepsRule) return update({ sheet: { kind: "series", change, editor: sheet } });
  sendEdits(sheet, change);
  update({ sheet: sheet.back });
}

/** What was typed, such as the reason, is saved first. */
export function giveUp(sheet: EditorSheet, todo: Todo) {
  sendEdits(sheet, changeIn(sheet));
  setStatus([todo], "cancelled");
}

export function cancelEditor(sheet: EditorSheet) {
  if (hasEdits(sheet)) update({ notice: { text: t.discarded, undo: () => openEditor(sheet) } });
  update({ sheet: sheet.back });
}
