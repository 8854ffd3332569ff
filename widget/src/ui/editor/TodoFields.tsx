/** Every field of a todo but its text. */
import { useRef } from "preact/hooks";
import { dayOf, joinDue, timeOf } from "../../model/dates";
import { descendants, isOpen, SOMEDAY } from "../../model/status";
import { EVERYONE, type Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { isShared, listName, listOf, memberName, sectionsOf, shownTodos, writableLists } from "../../state/selectors";
import { state } from "../../state/store";
import { listLabel } from "../../text/format";
import { t } from "../../text/language";
import type { IconName } from "../Icon";
import { RemovableChip } from "../QuickAdd";
import { Choice, Field, type Option, When } from "./fields";
import { otherPlainControls, plainControl } from "./PlainFields";
import { RemindAt } from "./Reminders";
import { RepeatFields } from "./RepeatFields";
import { Tags } from "./Tags";

/** More would make the editor slow to open, and nobody scrolls so far. */
const MOST_OPTIONS = 300;

interface Props {
  stored: Todo;
  todo: Todo;
}

const titleOf = (id: string) => shownTodos().get(id)?.title ?? t.anotherTodo;

/** The open todos of its list, but for itself and its subtasks. */
function neighbours(todo: Todo): Option[] {
  const own = new Set([todo, ...descendants([todo], shownTodos())].map(({ id }) => id));
  const others = [...shownTodos().values()].filter(
    (other) => other.list_id === todo.list_id && isOpen(other) && !own.has(other.id),
  );
  return others.slice(0, MOST_OPTIONS).map(({ id, title }) => [id, title]);
}

function Dates({ stored, todo }: Props) {
  const { due = "" } = todo;
  // Retyping the day empties `due` for a moment, which must not lose the time.
  const time = useRef("");
  if (due) time.current = timeOf(due);
  const day = dayOf(due) || state.today;
  return (
    <div class="group">
      <When
        icon="upcoming"
        name="due"
        label={t.field.due}
        value={dayOf(due)}
        onChange={(typed) => edit({ due: joinDue(typed, time.current) })}
      />
      <When
        type="time"
        icon="time"
        name="due"
        label={t.field.time}
        value={timeOf(due)}
        onChange={(typed) => edit({ due: joinDue(day, typed) })}
      />
      <RepeatFields
        todo={todo}
        stored={stored.repeat}
        day={(due === stored.due && stored.series_day) || day}
        edit={edit}
      />
      {plainControl("remind", todo)}
      <RemindAt moments={todo.remind_at} />
    </div>
  );
}

interface TogglesProps {
  icon: IconName;
  label: string;
  options: Option[];
  chosen?: string[];
  onChange: (chosen: string[]) => void;
}

const Toggles = ({ options, chosen = [], onChange, ...field }: TogglesProps) => (
  <Field {...field}>
    <fieldset class="tags toggles" aria-label={field.label}>
      {options.map(([id, name]) => (
        <button
          key={id}
          type="button"
          class="chip"
          aria-pressed={chosen.includes(id)}
          onClick={() => onChange(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id])}
        >
          <bdi>{name}</bdi>
        </button>
      ))}
    </fieldset>
  </Field>
);

function People({ todo }: Props) {
  const { list_id, assignee_id, rotate_ids = [], notify_ids } = todo;
  const list = listOf(list_id);
  if (!list || (!isShared(list) && !assignee_id)) return null;
  const option = (id: string): Option => [id, memberName(list_id, id) ?? t.formerMember];
  const workers = list.members.flatMap(({ id, role }) => (role === "viewer" ? [] : id));
  const numbered = ([id, name]: Option): Option => [
    id,
    rotate_ids.includes(id) ? `${rotate_ids.indexOf(id) + 1}. ${name}` : name,
  ];
  // Everyone, or some: whichever was pressed last.
  const notify = (ids: string[]) =>
    edit({ notify_ids: ids.filter((id) => (id === EVERYONE) === (ids.at(-1) === EVERYONE)) });
  return (
    <>
      <Choice
        icon="assignee"
        label={t.field.assignee}
        value={assignee_id}
        none={t.nobody}
        options={[...new Set(workers.concat(assignee_id || []))].map(option)}
        onChange={(assignee_id) => edit({ assignee_id })}
      />
      {todo.repeat && isShared(list) && (
        <Toggles
          icon="rotate"
          label={t.field.rotate}
          options={[...new Set([...workers, ...rotate_ids])].map(option).map(numbered)}
          chosen={rotate_ids}
          onChange={(rotate_ids) => edit({ rotate_ids })}
        />
      )}
      {(todo.due || todo.remind_at || notify_ids) && isShared(list) && (
        <Toggles
          icon="remind"
          label={t.field.notify}
          options={[[EVERYONE, t.everyone], ...list.members.map(({ id }) => option(id))]}
          chosen={notify_ids}
          onChange={notify}
        />
      )}
    </>
  );
}

function Place({ stored, todo }: Props) {
  function moveTo(list_id: string) {
    // What belongs to the old list stays behind: its parent, section and blockers, and people who are not in the new one.
    const stays = list_id === stored.list_id;
    const isMember = (id = "") => stays || !!memberName(list_id, id);
    edit({
      list_id,
      parent: stays ? stored.parent : "",
      section: stays ? stored.section : "",
      blocker_ids: stays ? stored.blocker_ids : [],
      assignee_id: isMember(stored.assignee_id) ? stored.assignee_id : "",
      rotate_ids: stored.rotate_ids?.filter(isMember),
      notify_ids: stored.notify_ids?.filter((id) => id === EVERYONE || isMember(id)),
    });
  }
  const lists = new Map(writableLists().map((list) => [list.id, listLabel(list)]));
  if (!lists.has(stored.list_id)) lists.set(stored.list_id, listName(stored.list_id));
  const sections = new Set([...sectionsOf(todo.list_id), ...(todo.section ? [todo.section] : [])]);
  return (
    <>
      <Choice icon="list" label={t.list} value={todo.list_id} options={[...lists]} onChange={moveTo} />
      {sections.size > 0 && !todo.parent && (
        <Choice
          icon="section"
          label={t.field.section}
          value={todo.section}
          none={t.none}
          options={[...sections].map((name) => [name, name])}
          onChange={(section) => edit({ section })}
        />
      )}
    </>
  );
}

function Start({ todo }: Props) {
  const someday = todo.start === SOMEDAY;
  return (
    <>
      {!someday && (
        <When
          name="start"
          icon="start"
          label={t.field.start}
          value={todo.start}
          onChange={(start) => edit({ start })}
        />
      )}
      <Field icon="someday" label={t.someday}>
        <input
          type="checkbox"
          class="switch"
          aria-label={t.someday}
          checked={someday}
          onChange={() => edit({ start: someday ? "" : SOMEDAY })}
        />
      </Field>
    </>
  );
}

function Links({ stored, todo }: Props) {
  const { parent, blocker_ids = [] } = todo;
  const others = todo.list_id === stored.list_id ? neighbours(stored) : [];
  const parents = new Map(parent ? [...others, [parent, titleOf(parent)]] : others);
  const unblock = (id: string) => edit({ blocker_ids: blocker_ids.filter((other) => other !== id) });
  return (
    <>
      {parents.size > 0 && (
        <Choice
          icon="subtasks"
          label={t.field.parent}
          value={parent}
          none={t.none}
          options={[...parents]}
          onChange={(parent) => edit({ parent })}
        />
      )}
      {(others.length > 0 || blocker_ids.length > 0) && (
        <Choice
          icon="blocked"
          label={t.field.blocked_by}
          none={blocker_ids.length ? t.add : t.none}
          options={others.filter(([id]) => !blocker_ids.includes(id))}
          onChange={(id) => id && edit({ blocker_ids: [...blocker_ids, id] })}
        />
      )}
      {blocker_ids.length > 0 && (
        <div class="tags values">
          {blocker_ids.map((id) => (
            <RemovableChip
              key={id}
              icon={shownTodos().get(id)?.completed ? "check" : "blocked"}
              words={titleOf(id)}
              does={t.remove}
              onClick={() => unblock(id)}
            />
          ))}
        </div>
      )}
    </>
  );
}

export function TodoFields(props: Props) {
  const { todo } = props;
  return (
    <>
      <Dates {...props} />
      <div class="group">
        <Place {...props} />
        {plainControl("priority", todo)}
        <People {...props} />
        <Tags tags={todo.tags} onChange={(tags) => edit({ tags })} />
      </div>
      <div class="group">
        <When
          icon="deadline"
          name="deadline"
          label={t.field.deadline}
          value={todo.deadline}
          onChange={(deadline) => edit({ deadline })}
        />
        <Start {...props} />
        {otherPlainControls(["remind", "priority"], todo)}
        <Links {...props} />
      </div>
    </>
  );
}
