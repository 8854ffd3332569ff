/** One quick change to one todo or many: its day, its list or its priority. */
import { useState } from "preact/hooks";
import { addDays, weekdayOf } from "../../model/dates";
import { SOMEDAY } from "../../model/status";
import { type Change, PRIORITIES, type Todo } from "../../model/types";
import { writableLists } from "../../state/selectors";
import { state, update } from "../../state/store";
import { changeTodos } from "../../state/todo-actions";
import { calendarDay, dayInWords, listLabel } from "../../text/format";
import { t } from "../../text/language";
import { viewIcon } from "../Heading";
import { Button, type IconName } from "../Icon";
import { onEnter } from "../keyboard";
import { Dialog } from "./Dialog";

const SATURDAY = 5;

interface Props {
  kind: "schedule" | "move" | "priority";
  todos: Todo[];
  anchor?: DOMRect;
  hint?: string;
}

export function ChangeMenu({ kind, todos, anchor, hint }: Props) {
  const [picked, setPicked] = useState("");
  const weekday = weekdayOf(state.today);
  const only = todos.length === 1 ? todos[0] : undefined;

  function apply(change: Change) {
    const field = ({ schedule: "due", move: "list_id", priority: "priority" } as const)[kind];
    const was = only && { was: { [field]: only[field] ?? null } };
    changeTodos(
      todos,
      { ...change, ...was },
      { schedule: t.didSchedule, move: t.didMove, priority: t.didEdit }[kind](todos),
    );
    update({ sheet: undefined, selected: undefined });
  }

  const choice = (icon: IconName, label: string, change: Change, hint?: string) => (
    <Button kind={change.priority} icon={icon} label={label} hint={hint} onClick={() => apply(change)} />
  );
  // A todo that is given a day is no longer for some day.
  const on = (due: string): Change =>
    todos.every((todo) => todo.start === SOMEDAY) ? { due, clear: ["start"] } : { due };
  const day = (icon: IconName, label: string, days: number) => {
    const due = addDays(state.today, days);
    return choice(icon, label, on(due), calendarDay(due, "short"));
  };
  const applyPicked = () => picked && apply(on(picked));

  return (
    <Dialog kind="menu" label={kind === "priority" ? t.plain.priority : t[kind]} anchor={anchor}>
      <h2 dir="auto">{only?.title ?? t.named(todos)}</h2>
      {hint && <p class="hint">{hint}</p>}
      {kind === "move" &&
        writableLists().map((list) => choice(viewIcon({ list_id: list.id }), listLabel(list), { list_id: list.id }))}
      {kind === "priority" && [
        PRIORITIES.map((priority) => choice("priority", t[priority], { priority })),
        choice("close", t.none, { clear: ["priority"] }),
      ]}
      {kind === "schedule" && (
        <>
          {day("today", t.today, 0)}
          {day("tomorrow", dayInWords(addDays(state.today, 1)), 1)}
          {weekday < SATURDAY - 1 && day("upcoming", t.weekend, SATURDAY - weekday)}
          {day("next", t.nextWeek, weekday === 6 ? 8 : 7 - weekday)}
          {todos.every((todo) => todo.repeat) && choice("repeat", t.skip, { status: "skipped" })}
          {!todos.some((todo) => todo.repeat) && choice("someday", t.someday, { start: SOMEDAY, clear: ["due"] })}
          {todos.some((todo) => todo.due) && choice("close", t.undated, { clear: ["due"] })}
          <div class="pick">
            {!picked && <span class="none">{t.pickDate}</span>}
            <input
              type="date"
              class={picked ? "" : "unset"}
              max="2999-12-31"
              aria-label={t.pickDate}
              onInput={(event) => setPicked(event.currentTarget.value)}
              onKeyDown={onEnter(applyPicked)}
            />
            <Button label={t.save} disabled={!picked} onClick={applyPicked} />
          </div>
        </>
      )}
    </Dialog>
  );
}
