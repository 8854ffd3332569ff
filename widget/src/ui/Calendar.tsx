/** A week or a month above the chosen day's list. A narrow screen has room only for a dot on each busy day. */
import { useEffect } from "preact/hooks";
import type { CalendarItem } from "../model/calendar";
import { addDays, dayOf, daysFrom, mondayOf, monthOf } from "../model/dates";
import { WEEKDAYS } from "../model/repeat";
import { openEditor } from "../state/editing";
import { setPreference } from "../state/preferences";
import { openView } from "../state/queries";
import { calendarItems, canWrite } from "../state/selectors";
import { state } from "../state/store";
import { sync } from "../state/sync";
import { moveToDay } from "../state/todo-actions";
import { formatCount, formatDate, timeInWords, weekdayName } from "../text/format";
import { t } from "../text/language";
import { dragTo } from "./dragging";
import { daysFor } from "./drop-targets";
import { Button, Icon, Segments } from "./Icon";
import { focusSoon, onAltArrow } from "./keyboard";

const ITEMS_SHOWN = { week: 12, month: 3 };

const choose = (day: string) => openView({ view: "calendar", day });
const span = () => ((state.preferences.month ?? state.width !== "narrow") ? "month" : "week");
const itemsOn = (day: string) => calendarItems().get(day) ?? [];

function daysAround(day: string) {
  const [first, last] = span() === "month" ? [monthOf(day), addDays(monthOf(day, 1), -1)] : [day, day];
  return daysFrom(mondayOf(first), addDays(mondayOf(last), 6));
}

function Item({ todo, field, when, brief }: CalendarItem & { brief?: boolean }) {
  const time = !brief && timeInWords(when);
  const movable = canWrite(todo.list_id) ? field : undefined;
  const move = onAltArrow((across, down) => {
    const day = addDays(dayOf(when), across + 7 * down);
    if (movable) moveToDay(todo, movable, day);
    choose(day);
    focusSoon(`.row [data-id="${todo.id}"]`);
    focusSoon(`[data-day="${day}"] [data-id="${todo.id}"]`);
  });
  return (
    <button
      type="button"
      class={`item ${field ?? "later"}${field !== "start" && when < state.today ? " late" : ""}`}
      title={todo.title}
      data-id={todo.id}
      aria-describedby={movable && "day-hint"}
      onClick={() => openEditor({ kind: "editor", id: todo.id })}
      onKeyDown={movable && move}
      onPointerDown={movable && dragTo(() => daysFor(todo, movable))}
    >
      {field !== "due" && <Icon name={field ?? "repeat"} label={field ? t.field[field] : t.laterDate} />}
      <bdi>{todo.title}</bdi>
      {time && <time>{time}</time>}
    </button>
  );
}

function Day({ day, chosen }: { day: string; chosen: string }) {
  const items = itemsOn(day);
  const most = ITEMS_SHOWN[span()];
  const isNarrow = state.width === "narrow";
  const shown = isNarrow ? [] : items.slice(0, most);
  const date = formatDate(day, { dateStyle: "full" });
  function showList() {
    choose(day);
    queueMicrotask(() => document.querySelector(".scroller h2")?.scrollIntoView({ block: "nearest" }));
  }
  return (
    <div class={span() === "month" && monthOf(day) !== monthOf(chosen) ? "day outside" : "day"} data-day={day}>
      <button
        type="button"
        class={`date${items.some((item) => item.field) ? " busy" : items.length ? " busy recurring" : ""}`}
        aria-label={items.length ? t.labelled(date, formatCount(items.length)) : date}
        aria-current={day === state.today && "date"}
        aria-pressed={day === chosen}
        onClick={() => choose(day)}
      >
        {+day.slice(8)}
      </button>
      {shown.map((item) => (
        <Item key={item.todo.id} {...item} brief={span() === "month"} />
      ))}
      {!isNarrow && items.length > most && (
        <button type="button" class="item rest" onClick={showList}>
          {t.more(formatCount(items.length - most))}
        </button>
      )}
    </div>
  );
}

export function CalendarBar({ day }: { day: string }) {
  const turn = (step: number) => () => choose(span() === "month" ? monthOf(day, step) : addDays(day, 7 * step));
  // Brings the later dates of repeats.
  useEffect(() => void sync(), [monthOf(day)]);
  return (
    <div class="toolbar">
      <strong aria-live="polite">
        {formatDate(day, { year: "numeric", month: state.width === "narrow" ? "short" : "long" })}
      </strong>
      <Button kind="bare" icon="left" label={t.earlier} onClick={turn(-1)} />
      <Button label={t.today} onClick={() => choose(state.today)} />
      <Button kind="bare" icon="right" label={t.later} onClick={turn(1)} />
      <Segments label={t.layout}>
        <Button label={t.week} aria-current={span() === "week"} onClick={() => setPreference("month", false)} />
        <Button label={t.month} aria-current={span() === "month"} onClick={() => setPreference("month", true)} />
      </Segments>
    </div>
  );
}

export const Calendar = ({ day }: { day: string }) => (
  <div class={`calendar ${span()}`}>
    {WEEKDAYS.map((code) => (
      <small key={code} aria-hidden>
        {weekdayName(code, "short")}
      </small>
    ))}
    {daysAround(day).map((each, place) => (
      <Day key={place} day={each} chosen={day} />
    ))}
    <p id="day-hint" hidden>
      {t.dayHint}
    </p>
  </div>
);

/** Below the day's todos: the repeats that will come round on it. */
export function LaterDates({ day }: { day: string }) {
  const items = itemsOn(day);
  return (
    <div class="later-dates">
      {items.map((item) => !item.field && <Item key={item.todo.id} {...item} />)}
      {!items.length && <small>{t.nothingThatDay}</small>}
    </div>
  );
}
