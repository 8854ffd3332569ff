/** The heading above a group of rows. */
import type { Group, Period } from "../model/outline";
import { isOpen, isOverdue } from "../model/status";
import { MOST_CHANGED } from "../model/types";
import { loadMore } from "../state/queries";
import { canWrite, shownGroups, shownTodos } from "../state/selectors";
import { state, update } from "../state/store";
import { calendarDay, dayInWords, formatCount, formatDate } from "../text/format";
import { t } from "../text/language";
import { Button } from "./Icon";
import { focusAddField } from "./keyboard";

export function DayTitle({ day }: { day: string }) {
  const [words, date] = [dayInWords(day), calendarDay(day)];
  return (
    <div class="section">
      <h2>
        {words} <small>{words === date ? formatDate(day, { weekday: "long" }) : date}</small>
      </h2>
    </div>
  );
}

function SectionTitle({ name }: { name: string }) {
  const listId = state.listing.view.list_id ?? "";
  if (!name) return <div data-section="" />;
  function addHere() {
    update({ addingTo: name });
    focusAddField();
  }
  return (
    <div class="section" data-section={name}>
      <h2 dir="auto">{name}</h2>
      {canWrite(listId) && !state.selected && (
        <>
          <Button kind="bare" icon="add" label={t.addTo(name)} onClick={addHere} />
          <Button
            kind="bare"
            icon="more"
            label={t.labelled(t.editSection, name)}
            onClick={() => update({ sheet: { kind: "section", listId, name } })}
          />
        </>
      )}
    </div>
  );
}

const movable = ({ todo }: Group["lines"][number]) => !!todo.due && todo.due < state.today && canWrite(todo.list_id);

/** All that is overdue, also beyond what has been loaded. The menu says what will not move, and why. */
async function rescheduleOverdue(anchor: DOMRect) {
  await loadMore(MOST_CHANGED + 1);
  const overdue = shownGroups().find(({ kind, name }) => kind === "period" && name === "overdue");
  const late = overdue?.lines.filter(({ todo }) => isOverdue(todo, shownTodos(), state)) ?? [];
  const todos = late.filter(movable).map((line) => line.todo);
  const staying = late.length - todos.length;
  const hint =
    todos.length > MOST_CHANGED
      ? t.atOnce(formatCount(MOST_CHANGED))
      : staying
        ? t.staying(formatCount(staying))
        : undefined;
  if (todos.length) update({ sheet: { kind: "schedule", todos: todos.slice(0, MOST_CHANGED), anchor, hint } });
}

export function GroupTitle({ kind, name, lines }: Group) {
  if (kind === "day") return <DayTitle day={name} />;
  if (kind === "section") return <SectionTitle name={name} />;
  if (!name) return null;
  return (
    <div class="section">
      <h2>{t[name as Period]}</h2>
      {name === "overdue" && !state.selected && lines.some((line) => isOpen(line.todo) && movable(line)) && (
        <Button
          label={t.schedule}
          onClick={(event) => rescheduleOverdue(event.currentTarget.getBoundingClientRect())}
        />
      )}
    </div>
  );
}
