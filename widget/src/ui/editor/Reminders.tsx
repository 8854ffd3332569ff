/** Moments at which a todo rings, whatever its date. */
import { addDays, localMoment } from "../../model/dates";
import type { Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { state } from "../../state/store";
import { endSnooze, snooze } from "../../state/todo-actions";
import { dueInWords, durationInWords } from "../../text/format";
import { t } from "../../text/language";
import { Icon } from "../Icon";
import { RemovableChip } from "../QuickAdd";
import { When } from "./fields";

const SNOOZE_MINUTES = [20, 60];
const MORNING = "09:00";
const MOST_REMINDERS = 5;

/** Acts at once: someone who came here from a reminder should not have to save as well. */
export function Snooze({ todo }: { todo: Todo }) {
  const morning = `${addDays(state.today, 1)}T${MORNING}`;
  const choice = (label: string, moment: () => string) => (
    <button type="button" class="chip" aria-label={t.labelled(t.snooze, label)} onClick={() => snooze(todo, moment())}>
      {label}
    </button>
  );
  const after = (minutes: number) => () => localMoment(Date.now() + state.skew + minutes * 60_000, state.timezone);
  return (
    <div class="snooze">
      <Icon name="remind" />
      <small>{t.snooze}</small>
      {SNOOZE_MINUTES.map((minutes) => choice(t.inTime(durationInWords(minutes)), after(minutes)))}
      {choice(dueInWords(morning), () => morning)}
      {todo.snoozed_until && todo.snoozed_until >= state.now && (
        <RemovableChip
          icon="check"
          words={dueInWords(todo.snoozed_until)}
          does={t.clear}
          onClick={() => endSnooze(todo)}
        />
      )}
    </div>
  );
}

/** A row for each moment, and an empty one for the next. */
export function RemindAt({ moments = [] }: { moments?: string[] }) {
  const rows = moments.length < MOST_REMINDERS && !moments.includes("") ? [...moments, ""] : moments;
  return rows.map((moment, place) => (
    <When
      key={place}
      type="datetime-local"
      name="remind_at"
      icon={place ? undefined : "remind"}
      label={place && !moment ? t.addReminder : t.field.remind_at}
      value={moment}
      onChange={(typed) => edit({ remind_at: Object.assign([...moments], { [place]: typed }) })}
      onClear={() => edit({ remind_at: moments.toSpliced(place, 1) })}
    />
  ));
}
