import type { ComponentChildren } from "preact";
import { dayOf } from "../model/dates";
import { awaitsReply } from "../model/mentions";
import { claimOn, isBlocked, isOpen, isPastDeadline, isPastDue, SOMEDAY } from "../model/status";
import type { Todo, View } from "../model/types";
import { bareTag } from "../model/views";
import { isShared, listName, listOf, memberName, shownTodos } from "../state/selectors";
import { state } from "../state/store";
import {
  dayPhrase,
  dueInWords,
  durationInWords,
  repeatInWords,
  spentInWords,
  startInWords,
  timeInWords,
} from "../text/format";
import { t } from "../text/language";
import { Icon, type IconName } from "./Icon";
import { withoutMarkup } from "./Markdown";

/** More than fits on a line. */
const NOTES_SHOWN = 200;

const fact = (icon: IconName, label: string | undefined, text?: ComponentChildren, kind = "") => (
  <span class={kind}>
    <Icon name={icon} label={label} />
    {text && <bdi>{text}</bdi>}
  </span>
);

interface Props {
  todo: Todo;
  view: View;
  /** The day that the heading above already names. */
  knownDay?: string;
  /** It stands right under its parent. */
  nested: boolean;
}

function dates(todo: Todo, knownDay?: string) {
  const { due, deadline, start, remind_at = [], snoozed_until = "" } = todo;
  const { today, now } = state;
  const missed = isOpen(todo) && isPastDeadline(todo, today);
  const late = isOpen(todo) && isPastDue(todo, shownTodos(), state);
  const when = due && (dayOf(due) === knownDay ? timeInWords(due) : dueInWords(due));
  const soon = due && isOpen(todo) && dayOf(due) === today;
  const rings = isOpen(todo) && [...remind_at, snoozed_until].filter((moment) => moment >= now).sort()[0];
  return [
    when && (late ? fact("deadline", t.overdue, when, "late") : <span class={soon ? "soon" : ""}>{when}</span>),
    deadline &&
      fact("deadline", missed ? t.overdue : undefined, t.deadlineOn(dayPhrase(deadline)), missed ? "late" : ""),
    start &&
      (start === SOMEDAY || start > today) &&
      fact(start === SOMEDAY ? "someday" : "start", undefined, startInWords(start)),
    rings && fact("remind", t.field.remind_at, dayOf(rings) === today ? timeInWords(rings) : dueInWords(rings)),
  ];
}

/** The small line under a title. */
export function RowDetails({ todo, view, knownDay, nested }: Props) {
  const { repeat, subtasks_total, subtasks_done = 0, minutes, streak, comment_count, list_id } = todo;
  const todos = shownTodos();
  const parent = todo.parent && !nested && todos.get(todo.parent)?.title;
  const assignee = todo.assignee_id && memberName(list_id, todo.assignee_id);
  // Only among the completed: elsewhere the name would make the row grow when a partner ticks it.
  const finisher =
    view.status === "completed" &&
    isShared(listOf(list_id)) &&
    todo.completed_by_id &&
    memberName(list_id, todo.completed_by_id);
  const claim = claimOn(todo, state.instant);
  return (
    <span class="facts">
      {todo.cancelled && fact("close", undefined, t.wontBeDone)}
      {parent && fact("up", t.field.parent, parent)}
      {isOpen(todo) && isBlocked(todo, todos) && fact("blocked", undefined, t.blocked, "marked")}
      {claim && fact("assistant", undefined, t.claimedBy(claim), "soon")}
      {dates(view.someday ? { ...todo, start: undefined } : todo, knownDay)}
      {!!subtasks_total && fact("subtasks", t.subtasks, `${subtasks_done}/${subtasks_total}`)}
      {repeat && fact("repeat", t.field.repeat, repeatInWords(repeat))}
      {todo.missed && isOpen(todo) && <span class="late">{t.missed(todo.missed)}</span>}
      {streak && isOpen(todo) && fact("streak", undefined, t.streak(streak), "marked")}
      {assignee &&
        (todo.rotate_ids ? fact("rotate", t.field.rotate, assignee) : fact("assignee", t.field.assignee, assignee))}
      {finisher && fact("check", t.completedBy, finisher)}
      {minutes && fact("minutes", t.plain.minutes, durationInWords(minutes))}
      {!!todo.spent && fact("timer", t.field.spent, spentInWords(todo.spent))}
      {!!comment_count && fact("comment", t.comments, `${comment_count}`)}
      {isOpen(todo) && awaitsReply(todo, state.me.id, listOf(list_id)?.members) && (
        <span class="soon">{t.mentionsYou}</span>
      )}
      {!view.list_id && !nested && !listOf(list_id)?.inbox && fact("list", t.list, listName(list_id))}
      {todo.tags?.map((tag) => (
        <bdi key={tag}>#{bareTag(tag)}</bdi>
      ))}
      {todo.notes && fact("notes", t.field.notes, withoutMarkup(todo.notes.slice(0, NOTES_SHOWN)), "noted")}
    </span>
  );
}
