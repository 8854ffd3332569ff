/** From a todo's stored facts to what the user sees, in their zone and among today's members. */
import { dayOf, localMoment } from "./dates";
import { EVERYONE, type List, type Todo } from "./types";

const isInstant = (moment = "") => moment.endsWith("Z");

export function localTodo(stored: Todo, zone: string, list?: List): Todo {
  const local = (moment: string) => (isInstant(moment) ? localMoment(Date.parse(moment), zone) : moment);
  const isMember = (id: string) => !!list?.members.some((member) => member.id === id);
  const { due, remind_at, completed_at, comments, assignee_id, rotate_ids, notify_ids, snoozed_until } = stored;
  const todo = { ...stored };
  if (due && isInstant(due)) [todo.due, todo.due_at] = [local(due), due];
  if (list?.start) todo.list_start = list.start;
  if (remind_at) todo.remind_at = remind_at.map(local);
  if (completed_at) todo.completed_on = dayOf(local(completed_at));
  if (comments) todo.comments = comments.map((comment) => ({ ...comment, when: local(comment.when) }));
  if (assignee_id && !stored.completed && !isMember(assignee_id)) todo.assignee_id = undefined;
  if (rotate_ids) todo.rotate_ids = rotate_ids.filter(isMember);
  if (notify_ids) todo.notify_ids = notify_ids.filter((id) => id === EVERYONE || isMember(id));
  if (snoozed_until) todo.snoozed_until = local(snoozed_until);
  return todo;
}
