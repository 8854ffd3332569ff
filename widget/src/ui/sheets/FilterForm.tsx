/** A new saved filter. It begins as the search or the tag that is open. */
import { useState } from "preact/hooks";
import { PRIORITIES } from "../../model/types";
import { searchWords } from "../../model/views";
import { saveFilter } from "../../state/list-actions";
import { counts } from "../../state/selectors";
import { state } from "../../state/store";
import { durationInWords, listLabel } from "../../text/format";
import { t } from "../../text/language";
import { Choice, Field, type Option, Switch } from "../editor/fields";
import type { IconName } from "../Icon";
import { NamePrompt } from "./ListSheets";

const ESTIMATES = [5, 15, 30, 60];

export function FilterForm() {
  const { view } = state.listing;
  const [given, setGiven] = useState<Record<string, string | undefined>>({ query: view.query, tag: view.tags?.[0] });
  const [mine, setMine] = useState(false);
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
    return saveFilter(name, { ...rest, ...where, mine: mine || undefined, status: "open" });
  }
  return (
    <NamePrompt label={t.newFilter} suggested={view.query} onSave={save}>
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
          counts().tags.map(({ name }) => [name, name]),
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
          ESTIMATES.map((each) => [`${each}`, t.atMost(durationInWords(each))]),
        )}
        {people.length > 0 && choice("assignee", "assignee", t.field.assignee, [["me", t.you], ...people])}
        <Switch icon="assignee" label={t.onlyMine} on={mine} onChange={setMine} />
      </div>
    </NamePrompt>
  );
}
