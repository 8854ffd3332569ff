/** A saved filter. A new one begins as the search or the tag that is open. */
import { useState } from "preact/hooks";
import { PRIORITIES, type SavedFilter } from "../../model/types";
import { searchWords } from "../../model/views";
import { saveFilter } from "../../state/list-actions";
import { counts, listOf } from "../../state/selectors";
import { state } from "../../state/store";
import { durationInWords, listLabel } from "../../text/format";
import { t } from "../../text/language";
import { Choice, Field, type Option, Switch } from "../editor/fields";
import type { IconName } from "../Icon";
import { NamePrompt } from "./ListSheets";

const ESTIMATES = [5, 15, 30, 60];

const dueBy = (days: unknown) => Object.keys(t.dueBy).find((day) => day === (days === 0 ? "today" : `+${days}d`));

/** Saving must not drop a condition that the form cannot show. */
export function isEditable({ where }: SavedFilter): boolean {
  if (!where) return false;
  const { query, list, tags = [], due_to, priority, max_minutes, assignee, mine, status, ...others } = where;
  return !Object.keys(others).length && tags.length < 2 && (due_to === undefined || !!dueBy(due_to));
}

function formValues(where: SavedFilter["where"] = {}): Record<string, string | undefined> {
  const { query, list, tags, due_to, priority, max_minutes, assignee } = where;
  const member = state.lists.flatMap(({ members }) => members).find(({ id }) => id === assignee);
  return {
    query,
    priority,
    list_id: listOf(list?.id)?.id,
    tag: tags?.[0],
    due_to: dueBy(due_to),
    minutes: max_minutes?.toString(),
    assignee: assignee === "me" ? assignee : member?.name,
  };
}

export function FilterForm({ saved }: { saved?: SavedFilter }) {
  const { view } = state.listing;
  const first = saved?.where ?? { query: view.query, tags: view.tags, status: "open" };
  const [given, setGiven] = useState(() => formValues(first));
  const [mine, setMine] = useState(!!first.mine);
  const tags = new Set([...counts().tags.map(({ name }) => name), ...(first.tags ?? [])]);
  const estimates = new Set(ESTIMATES.concat(first.max_minutes ?? []));
  const set = (name: string) => (value: string) => setGiven({ ...given, [name]: value || undefined });
  const choice = (name: string, icon: IconName, label: string, options: Option[]) => (
    <Choice icon={icon} label={label} none={t.any} value={given[name]} options={options} onChange={set(name)} />
  );
  const names = state.lists.flatMap(({ members }) =>
    members.flatMap(({ id, name }) => (id === state.me.id ? [] : name)),
  );
  const people = [...new Set(names)].map((name): Option => [name, name]);
  function save(name: string) {
    const { query, tag, minutes, ...rest } = given;
    const where = {
      query: query && searchWords(query).join(" "),
      tags: tag && [tag],
      max_minutes: minutes && +minutes,
    };
    return saveFilter(name, { ...rest, ...where, mine: mine || undefined, status: first.status }, saved?.name);
  }
  return (
    <NamePrompt label={saved ? t.editFilter : t.newFilter} suggested={saved?.name ?? view.query} onSave={save}>
      <div class="group settings">
        <Field icon="search" label={t.words}>
          <input
            aria-label={t.words}
            placeholder={t.any}
            value={given.query ?? ""}
            onInput={(event) => set("query")(event.currentTarget.value)}
          />
        </Field>
        {choice(
          "list_id",
          "list",
          t.list,
          state.lists.map((list) => [list.id, listLabel(list)]),
        )}
        {choice(
          "tag",
          "tags",
          t.tags,
          [...tags].map((name) => [name, name]),
        )}
        {choice("due_to", "upcoming", t.field.due, Object.entries(t.dueBy))}
        {choice(
          "priority",
          "priority",
          t.plain.priority,
          PRIORITIES.map((each) => [each, t[each]]),
        )}
        {choice(
          "minutes",
          "minutes",
          t.plain.minutes,
          [...estimates].map((each) => [`${each}`, t.atMost(durationInWords(each))]),
        )}
        {people.length > 0 && choice("assignee", "assignee", t.field.assignee, [["me", t.you], ...people])}
        <Switch icon="assignee" label={t.onlyMine} on={mine} onChange={setMine} />
      </div>
    </NamePrompt>
  );
}
