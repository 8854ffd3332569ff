/** Every field of a todo but its text. Those that are set have a row, and the rest are offered below. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { same } from "../../model/change";
import { dayOf, joinDue, timeOf } from "../../model/dates";
import { isOpen, SOMEDAY } from "../../model/status";
import type { PlainField } from "../../model/todo.generated";
import type { Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { isShared, listOf, sectionsOf } from "../../state/selectors";
import { state } from "../../state/store";
import { t } from "../../text/language";
import { Icon, type IconName } from "../Icon";
import { Someday, When } from "./fields";
import { Assignee, Reminded, Turns } from "./PeopleFields";
import { Blockers, ListChoice, Parent, SectionChoice } from "./PlaceFields";
import { plainControl } from "./PlainFields";
import { RemindAt } from "./Reminders";
import { RepeatFields } from "./RepeatFields";
import { Tags } from "./Tags";
import { TimeLogged } from "./TimeLogged";

interface Props {
  stored: Todo;
  todo: Todo;
}

/** Without a control, it does not apply to this todo. */
type FieldRow = [label: string, icon: IconName, value: unknown, control: ComponentChildren];

const ALWAYS = true;

function dateRows({ stored, todo }: Props, lastTime: string): FieldRow[] {
  const { due = "", deadline, start, missed } = todo;
  const day = dayOf(due) || state.today;
  const when = (name: "deadline" | "start", value?: string) => (
    <When icon={name} name={name} label={t.field[name]} value={value} onChange={(day) => edit({ [name]: day })} />
  );
  const date = (
    <When
      icon="upcoming"
      name="due"
      label={t.field.due}
      value={dayOf(due)}
      onChange={(typed) => edit({ due: joinDue(typed, lastTime) })}
    />
  );
  const time = (
    <When
      type="time"
      icon="time"
      name="due"
      label={t.field.time}
      value={timeOf(due)}
      onChange={(typed) => edit({ due: joinDue(day, typed) })}
    />
  );
  const repeat = (
    <RepeatFields
      todo={todo}
      stored={stored.repeat}
      day={(due === stored.due && stored.series_day) || day}
      edit={edit}
    />
  );
  return [
    [
      t.field.due,
      "upcoming",
      ALWAYS,
      [
        date,
        missed && isOpen(todo) && (
          <p key="missed" class="hint late">
            {t.missed(missed)}
          </p>
        ),
      ],
    ],
    [t.field.time, "time", timeOf(due), time],
    [t.field.repeat, "repeat", todo.repeat, repeat],
    [t.plain.remind, "remind", todo.remind, plainControl("remind", todo)],
    [t.field.remind_at, "remind", todo.remind_at, <RemindAt key="" moments={todo.remind_at} />],
    [t.field.deadline, "deadline", deadline, when("deadline", deadline)],
    [t.field.start, "start", start, start !== SOMEDAY && when("start", start)],
    [t.someday, "someday", start === SOMEDAY, <Someday key="" start={start} onChange={(start) => edit({ start })} />],
  ];
}

function otherRows(props: Props): FieldRow[] {
  const { stored, todo } = props;
  const list = listOf(todo.list_id);
  const people = list && (isShared(list) || todo.assignee_id) && { todo, list };
  const shared = isShared(list) && people;
  const hasSections = !todo.parent && (todo.section || sectionsOf(todo.list_id).length > 0);
  const rings = timeOf(todo.due) || todo.remind || todo.remind_at || todo.notify_ids;
  const plain = (Object.keys(t.plain) as PlainField[]).filter((name) => name !== "remind");
  return [
    [t.list, "list", ALWAYS, <ListChoice key="" {...props} />],
    [t.field.section, "section", todo.section, hasSections && <SectionChoice {...props} />],
    [t.field.assignee, "assignee", todo.assignee_id, people && <Assignee {...people} />],
    [t.field.rotate, "rotate", todo.rotate_ids, shared && todo.repeat && <Turns {...shared} />],
    [t.field.notify, "remind", rings, shared && (todo.due || rings) && <Reminded {...shared} />],
    ...plain.map(
      (name): FieldRow => [
        t.plain[name],
        name === "priority" || name === "minutes" ? name : "notes",
        todo[name],
        plainControl(name, todo),
      ],
    ),
    [t.tags, "tags", todo.tags, <Tags key="" tags={todo.tags} onChange={(tags) => edit({ tags })} />],
    [t.field.parent, "subtasks", todo.parent, <Parent key="" {...props} />],
    [t.field.blocked_by, "blocked", todo.blocker_ids, <Blockers key="" {...props} />],
    [t.trackTime, "timer", todo.spent || state.timer?.todo_id === todo.id, <TimeLogged key="" todo={stored} />],
  ];
}

export function TodoFields({ writable, ...props }: Props & { writable: boolean }) {
  // Retyping the day empties `due` for a moment, which must not lose the time.
  const time = useRef("");
  if (props.todo.due) time.current = timeOf(props.todo.due);
  const groups = [dateRows(props, time.current), otherRows(props)].map((rows) =>
    rows.filter(([, , , control]) => control),
  );
  // A row that is emptied stays, as the user is at work on it.
  const shown = useRef(new Set<string>()).current;
  const [asked, setAsked] = useState("");
  for (const [label, , value] of groups.flat()) if (label === asked || !same(value, null)) shown.add(label);
  const askedRow = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => askedRow.current?.querySelector<HTMLElement>("input, select, button")?.focus(), [asked]);
  return (
    <>
      {groups.map((rows, place) => (
        <div key={place} class="group">
          {rows.map(
            ([label, , , control]) =>
              shown.has(label) && (
                <div key={label} ref={label === asked ? askedRow : undefined} class="fields">
                  {control}
                </div>
              ),
          )}
        </div>
      ))}
      {writable && (
        <div class="offers">
          {groups.flat().map(
            ([label, icon]) =>
              !shown.has(label) && (
                <button
                  key={label}
                  type="button"
                  class="chip"
                  aria-label={t.labelled(t.add, label)}
                  onClick={() => setAsked(label)}
                >
                  <Icon name={icon} />
                  {label}
                </button>
              ),
          )}
        </div>
      )}
    </>
  );
}
