/** Where a todo stands: in a list and a section, under a parent, behind its blockers. */
import { descendants, isOpen } from "../../model/status";
import { EVERYONE, type Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { listName, memberName, sectionsOf, shownTodos, writableLists } from "../../state/selectors";
import { listLabel } from "../../text/format";
import { t } from "../../text/language";
import { RemovableChip } from "../QuickAdd";
import { Choice, type Option } from "./fields";

/** More would make the editor slow to open, and nobody scrolls so far. */
const MOST_OPTIONS = 300;

interface Props {
  stored: Todo;
  todo: Todo;
}

const titleOf = (id: string) => shownTodos().get(id)?.title ?? t.anotherTodo;

/** The open todos of its list, but for itself and its subtasks. */
function neighbours({ stored, todo }: Props): Option[] {
  if (todo.list_id !== stored.list_id) return [];
  const own = new Set([todo, ...descendants([todo], shownTodos())].map(({ id }) => id));
  const others = [...shownTodos().values()].filter(
    (other) => other.list_id === todo.list_id && isOpen(other) && !own.has(other.id),
  );
  return others.slice(0, MOST_OPTIONS).map(({ id, title }) => [id, title]);
}

export function ListChoice({ stored, todo }: Props) {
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
  return <Choice icon="list" label={t.list} value={todo.list_id} options={[...lists]} onChange={moveTo} />;
}

export const SectionChoice = ({ todo: { list_id, section } }: Props) => (
  <Choice
    icon="section"
    label={t.field.section}
    value={section}
    none={t.none}
    options={[...new Set(sectionsOf(list_id).concat(section || []))].map((name) => [name, name])}
    onChange={(section) => edit({ section })}
  />
);

export function Parent(props: Props) {
  const { parent } = props.todo;
  const parents = new Map(parent ? [...neighbours(props), [parent, titleOf(parent)]] : neighbours(props));
  return (
    <Choice
      icon="subtasks"
      label={t.field.parent}
      value={parent}
      none={t.none}
      options={[...parents]}
      onChange={(parent) => edit({ parent })}
    />
  );
}

export function Blockers(props: Props) {
  const { blocker_ids = [] } = props.todo;
  const unblock = (id: string) => edit({ blocker_ids: blocker_ids.filter((other) => other !== id) });
  return (
    <>
      <Choice
        icon="blocked"
        label={t.field.blocked_by}
        none={blocker_ids.length ? t.add : t.none}
        options={neighbours(props).filter(([id]) => !blocker_ids.includes(id))}
        onChange={(id) => id && edit({ blocker_ids: [...blocker_ids, id] })}
      />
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
