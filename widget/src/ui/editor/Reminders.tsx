/** Moments at which a todo rings, whatever its date. */
import { addDays, localMoment } from "../../model/dates";
import type { Todo } from "../../model/types";
import { amendEditor, edit } from "../../state/editing";
import { state } from "../../state/store";
import { snooze } from "../../state/todo-actions";
import { dueInWords, durationInWords } from "../../text/format";
import { t } from "../../text/language";
import { Icon } from "../Icon";
import { When } from "./fields";

const SNOOZE_MINUTES = [20, 60];
const MORNING = "09:00";
const MOST_REMINDERS = 5;

/** Acts at once: someone who came here from a reminder should not have to save as well. */
export function Snooze({ todo, edited }: { todo: Todo; edited: Todo }) {
  const wantsRinging = !!(edited.remind || edited.remind_at?.length);
  const morning = `${addDays(state.today, 1)}T${MORNING}`;
  function until(moment: string) {
    const { sheet } = state;
    snooze(todo, moment);
    if (sheet?.kind !== "editor" || !sheet.edits?.remind_at) return;
    // The reminders are being edited too: saving that must neither undo this nor take it for someone else's.
    const remind_at = [...(todo.remind_at ?? []), moment];
    amendEditor({
      edits: { ...sheet.edits, remind_at: [...sheet.edits.remind_at, moment] },
      base: { ...sheet.base, remind_at },
    });
  }
  const choice = (label: string, moment: () => string) => (
    <button type="button" class="chip" aria-label={t.labelled(t.snooze, label)} onClick={() => until(moment())}>
      {label}
    </button>
  );
  const after = (minutes: number) => () => localMoment(Date.now() + state.skew + minutes * 60_000, state.timezone);
  return (
    <div class="snooze">
      <Icon name="remind" label={t.snooze} />
      {SNOOZE_MINUTES.map((minutes) => choice(t.inTime(durationInWords(minutes)), after(minutes)))}
      {choice(dueInWords(morning), () => morning)}
      {wantsRinging && !state.can_ring && (
        <p class="hint" role="status">
          {t.ringsNowhere}
        </p>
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
      icon={place ? undefined : "remind"}
      label={place && !moment ? t.addReminder : t.field.remind_at}
      value={moment}
      onChange={(typed) => edit({ remind_at: Object.assign([...moments], { [place]: typed }) })}
      onClear={() => edit({ remind_at: moments.toSpliced(place, 1) })}
    />
  ));
}
