/** What a user can do to lists, members, filters and the timer. These need the server's answer, so they do not wait offline. */
import { isPastOccurrence } from "../model/status";
import type { List, Member, Reply, Role } from "../model/types";
import { MOST_CHANGED } from "../model/types";
import { folded } from "../model/views";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { openEditor } from "./editing";
import { tellModel } from "./model-context";
import { loadMore, openView } from "./queries";
import { mergeTodos } from "./replica";
import { listOf, shownTodos, todosOnScreen } from "./selectors";
import { CallFailed, call, failureOf } from "./server";
import { closeSheet, openedEditor, state, update, warn } from "./store";
import { sync } from "./sync";
import { setStatus } from "./todo-actions";

async function write(tool: string, input: object): Promise<Reply> {
  // What waits was made on the lists as they were, so it goes first.
  await sync();
  const reply = await call(tool, input);
  warn(reply.warnings);
  if (reply.change) tellModel(tool, {}, reply);
  await sync();
  return reply;
}

export const showFailure = (error: unknown) => update({ notice: { text: messageText(failureOf(error)), error: true } });

function announce(text: string, { change }: Reply, listId?: string) {
  async function undo() {
    update({ notice: undefined });
    await write("undo", { change });
    update({ notice: { text: t.undone } });
    if (listId) openView({ list_id: listId });
  }
  closeSheet();
  update({ notice: { text, undo: change ? () => undo().catch(showFailure) : undefined } });
}

/** The answer may be slow, and the user may have gone elsewhere since. */
function closeView(key: "list_id" | "filter", value: string) {
  if (state.listing.view[key] === value) openView({});
}

export async function createList(name: string, original?: List) {
  const known = new Set(state.lists.map((list) => list.id));
  const reply = await write("save_list", { list: name, copy_of_id: original?.id });
  if (!reply.change) throw new CallFailed({ code: "list_name_taken" });
  const made = state.lists.filter((list) => !known.has(list.id));
  announce(t.didCreateList(name), reply);
  openView({ list_id: (made.find((list) => folded(list.name) === folded(name)) ?? made[0])?.id });
}

export const renameList = async ({ id }: List, name: string) =>
  announce(t.didRename(name), await write("save_list", { list_id: id, name }));

export type ListSettings = Pick<List, "notes" | "folder" | "start">;

/** An empty value erases its field. */
export async function saveList({ id, name }: List, settings: ListSettings) {
  const given = Object.entries(settings);
  const clear = given.flatMap(([field, value]) => (value ? [] : field));
  const fields = Object.fromEntries(given.filter(([, value]) => value));
  announce(t.didSave(name), await write("save_list", { list_id: id, ...fields, clear }));
}

/** What was given up stays closed, and so does a repeat's past. */
export async function untickAll({ id }: List) {
  openView({ list_id: id, status: "completed" });
  await loadMore(MOST_CHANGED);
  const { ready, view } = state.listing;
  if (!ready || state.connection !== "online") throw new CallFailed({ code: "offline" });
  if (view.list_id !== id || !view.status) return;
  const todos = todosOnScreen().filter(
    (todo) => todo.completed && !todo.cancelled && !isPastOccurrence(todo, shownTodos()),
  );
  if (!todos.length) return update({ notice: { text: t.nothingToUntick } });
  setStatus(todos.slice(0, MOST_CHANGED), "open");
  openView({ list_id: id });
}

export async function saveFilter(name: string, where: object, oldName = "") {
  const isNewName = folded(name) !== folded(oldName);
  if (isNewName && state.filters.some((filter) => folded(filter.name) === folded(name)))
    throw new CallFailed({ code: "filter_name_taken" });
  const reply = await write("save_filter", { name, where });
  const isRenamed = oldName && isNewName;
  openView({ filter: name });
  if (isRenamed) await write("delete_filter", { name: oldName });
  // That it replaced the earlier filter is no news to someone who edited it.
  if (oldName) update({ warnings: [] });
  // A new name takes two changes, and undoing only the first would leave no filter.
  announce(t.didSave(name), isRenamed ? {} : reply);
}

export async function deleteFilter(name: string) {
  const reply = await write("delete_filter", { name });
  announce(t.didDeleteList(name, 0), reply);
  closeView("filter", name);
}

/** The server's clock times it. One that was left running is not logged, so the editor asks for the real time. */
export const setTimer = (id: string, timer: "start" | "stop" | "discard", spent?: number) =>
  write("update_todos", { changes: [{ id, timer, spent }] }).catch((error) => {
    if (timer !== "stop" || failureOf(error).code !== "timer_too_long") return showFailure(error);
    openEditor({ ...(openedEditor()?.id === id && openedEditor()), kind: "editor", id, timerOverran: true });
  });

export const muteList = async ({ id }: List, muted: boolean) =>
  announce(muted ? t.didMute : t.didUnmute, await write("save_list", { list_id: id, muted }));

export async function archiveList({ id, name }: List, archived: boolean) {
  const reply = await write("save_list", { list_id: id, archived });
  announce((archived ? t.didArchiveList : t.didUnarchiveList)(name), reply, id);
  if (archived) closeView("list_id", id);
}

export async function deleteList({ id, name }: List) {
  const reply = await write("delete_list", { list_id: id });
  announce(t.didDeleteList(name, reply.total ?? 0), reply, id);
  closeView("list_id", id);
}

export async function leaveList({ id, name }: List) {
  await write("set_member", { list_id: id, member: "me", role: "none" });
  announce(t.didLeave(name), {});
  closeView("list_id", id);
}

export async function removeMember(list: List, { id, name }: Member) {
  await setRole(list, id, "none");
  update({ notice: { text: t.didRemoveMember(name, list.invitations?.length ?? 0) } });
}

/** Only a list's owner may empty its trash. A deleted list is read by its owner alone. */
export const ownTrash = () =>
  [...state.todos.values()].filter((todo) => todo.trashed && (listOf(todo.list_id)?.role ?? "owner") === "owner");

export async function emptyTrash() {
  await loadMore(Infinity);
  const todos = ownTrash();
  for (const list_id of new Set(todos.map((todo) => todo.list_id))) await write("empty_trash", { list_id });
  mergeTodos({ gone: todos.map((todo) => todo.id) }, {});
  announce(t.didEmptyTrash, {});
}

export const setRole = ({ id }: List, member: string, role: Role | "none") =>
  write("set_member", { list_id: id, member, role });
export const invite = async ({ id }: List, role: Role) => (await write("share_list", { list_id: id, role })).link;
export const cancelInvitation = ({ id }: List, invitation: string) =>
  write("save_list", { list_id: id, cancel_invitation: invitation });
export const setOwnName = (name: string) => write("update_settings", { display_name: name });
