/** Who does a todo, and who is reminded of it. */
import { recipientsOf } from "../../model/status";
import { EVERYONE, type List, type Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { memberName } from "../../state/selectors";
import { t } from "../../text/language";
import type { IconName } from "../Icon";
import { Choice, Field, type Option } from "./fields";

interface Props {
  todo: Todo;
  list: List;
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

const workers = ({ members }: List) => members.flatMap(({ id, role }) => (role === "viewer" ? [] : id));
const options = (list: List, ids: string[]) =>
  [...new Set(ids)].map((id): Option => [id, memberName(list.id, id) ?? t.formerMember]);

export const Assignee = ({ todo: { assignee_id }, list }: Props) => (
  <Choice
    icon="assignee"
    label={t.field.assignee}
    value={assignee_id}
    none={t.nobody}
    options={options(list, workers(list).concat(assignee_id || []))}
    onChange={(assignee_id) => edit({ assignee_id })}
  />
);

export function Turns({ todo: { rotate_ids = [] }, list }: Props) {
  const numbered = ([id, name]: Option): Option => [
    id,
    rotate_ids.includes(id) ? `${rotate_ids.indexOf(id) + 1}. ${name}` : name,
  ];
  return (
    <Toggles
      icon="rotate"
      label={t.field.rotate}
      options={options(list, [...workers(list), ...rotate_ids]).map(numbered)}
      chosen={rotate_ids}
      onChange={(rotate_ids) => edit({ rotate_ids })}
    />
  );
}

export function Reminded({ todo, list }: Props) {
  // Everyone, or some: whichever was pressed last.
  const notify = (ids: string[]) =>
    edit({ notify_ids: ids.filter((id) => (id === EVERYONE) === (ids.at(-1) === EVERYONE)) });
  return (
    <>
      <Toggles
        icon="remind"
        label={t.field.notify}
        options={[[EVERYONE, t.everyone], ...list.members.map(({ id, name }): Option => [id, name])]}
        chosen={todo.notify_ids}
        onChange={notify}
      />
      <p class="hint">{t.reminds(t.joined(recipientsOf(todo, list).map(({ name }) => name)))}</p>
    </>
  );
}
