/** What a user can do to lists and their members. These need the server's answer, so they do not wait offline. */
import type { List, Member, Reply, Role } from "../model/types";
import { folded } from "../model/views";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { tellModel } from "./model-context";
import { loadMore, openView } from "./queries";
import { mergeTodos } from "./replica";
import { listOf } from "./selectors";
import { CallFailed, call, failureOf } from "./server";
import { closeSheet, state, update, warn } from "./store";
import { sync } from "./sync";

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

export async function createList(name: string) {
  const known = new Set(state.lists.map((list) => list.id));
  const reply = await write("save_list", { list: name });
  if (!reply.change) throw new CallFailed({ code: "list_name_taken" });
  const made = state.lists.filter((list) => !known.has(list.id));
  announce(t.didCreateList(name), reply);
  openView({ list_id: (made.find((list) => folded(list.name) === folded(name)) ?? made[0])?.id });
}

export const renameList = async ({ id }: List, name: string) =>
  announce(t.didRename(name), await write("save_list", { list_id: id, name }));

export const muteList = async ({ id }: List, muted: boolean) =>
  announce(muted ? t.didMute : t.didUnmute, await write("save_list", { list_id: id, muted }));

export async function archiveList({ id, name }: List, archived: boolean) {
  const reply = await write("save_list", { list_id: id, archived });
  announce((archived ? t.didArchiveList : t.didUnarchiveList)(name), reply, id);
  if (archived) openView({});
}

export async function deleteList({ id, name }: List) {
  const reply = await write("delete_list", { list_id: id });
  announce(t.didDeleteList(name, reply.total ?? 0), reply, id);
  openView({});
}

export async function leaveList({ id, name }: List) {
  await write("set_member", { list_id: id, member: "me", role: "none" });
  announce(t.didLeave(name), {});
  openView({});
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
