/** The heading above a group of rows. */
import type { Group, Period } from "../model/outline";
import { daysOf, isOpen, isOverdue } from "../model/status";
import { MOST_CHANGED } from "../model/types";
import { moveSection } from "../state/ordering";
import { setPreference } from "../state/preferences";
import { loadMore } from "../state/queries";
import {
  canWrite,
  foldKey,
  isBoard,
  isFolded,
  isSetAside,
  sectionsOf,
  shownGroups,
  shownTodos,
} from "../state/selectors";
import { state, update } from "../state/store";
import { calendarDay, dayInWords, formatCount, formatDate } from "../text/format";
import { t } from "../text/language";
import { dragTo } from "./dragging";
import { placesForSection } from "./drop-targets";
import { Button, Icon } from "./Icon";
import { focusAddField, focusSoon, onAltArrow } from "./keyboard";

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

/** A heading that folds its rows away. A section's can be dragged as well. */
function Fold({ group, label, listId }: { group: Group; label: string; listId?: string }) {
  const { name, lines } = group;
  const folded = isFolded(group);
  const count = lines.filter(({ todo }) => isOpen(todo)).length;
  const move = (id: string) =>
    onAltArrow((across, down) => {
      moveSection(id, name, across + down);
      focusSoon(`[data-section="${CSS.escape(name)}"] .fold`);
    });
  return (
    <>
      <h2>
        <button
          type="button"
          class="fold"
          aria-expanded={!folded}
          aria-describedby={listId && "move-hint"}
          onClick={() => setPreference(foldKey(group), !folded)}
          onKeyDown={listId ? move(listId) : undefined}
          onPointerDown={listId ? dragTo(() => placesForSection(listId, name, sectionsOf(listId))) : undefined}
        >
          <Icon name="right" />
          <bdi>{label}</bdi>
        </button>
      </h2>
      {count > 0 && (folded || isBoard()) && <span class="count">{formatCount(count)}</span>}
    </>
  );
}

function SectionTitle(group: Group) {
  const { name } = group;
  const listId = state.listing.view.list_id ?? "";
  const writable = canWrite(listId) && !state.selected;
  if (!name && !isBoard()) return <div data-section="" />;
  function addHere() {
    update({ addingTo: name });
    focusAddField();
  }
  return (
    <div class="section" data-section={name}>
      {name ? <Fold group={group} label={name} listId={writable ? listId : undefined} /> : <h2>{t.noSection}</h2>}
      {writable && <Button kind="bare" icon="add" label={t.addTo(name || t.noSection)} onClick={addHere} />}
      {writable && name && (
        <Button
          kind="bare"
          icon="more"
          label={t.labelled(t.editSection, name)}
          onClick={() => update({ sheet: { kind: "section", listId, name } })}
        />
      )}
    </div>
  );
}

const movable = ({ todo }: Group["lines"][number]) => !!todo.due && todo.due < state.today && canWrite(todo.list_id);

/** In the user's own order, overdue todos may stand among today's. */
export const hasOverdue = ({ name, lines }: Group) =>
  (name === "overdue" || name === "today") && lines.some((line) => isOpen(line.todo) && movable(line));

/** All that is overdue, also beyond what has been loaded. The menu says what will not move, and why. */
async function rescheduleOverdue(anchor: DOMRect) {
  await loadMore(MOST_CHANGED + 1);
  const lines = shownGroups().flatMap((group) => (hasOverdue(group) ? group.lines : []));
  const late = lines.filter(
    ({ todo }) => isOverdue(todo, shownTodos(), state) && (daysOf(todo)[0] ?? "") < state.today,
  );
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

export function GroupTitle(group: Group) {
  const { kind, name } = group;
  if (kind === "day") return <DayTitle day={name} />;
  if (kind === "section") return <SectionTitle {...group} />;
  if (!name) return null;
  return (
    <div class="section">
      {isSetAside(group) ? <Fold group={group} label={t[name as Period]} /> : <h2>{t[name as Period]}</h2>}
      {!state.selected && shownGroups().find(hasOverdue)?.name === name && (
        <Button
          label={name === "overdue" ? t.schedule : t.labelled(t.schedule, t.overdue)}
          onClick={(event) => rescheduleOverdue(event.currentTarget.getBoundingClientRect())}
        />
      )}
    </div>
  );
}
