/** A repeat, chosen in plain words. */
import { Fragment } from "preact";
import { addDays, dayOf, joinDue, timeOf, weekdayOf } from "../../model/dates";
import { FREQUENCIES, parseRepeat, type Repeat, timesOf, WEEKDAYS, writeRepeat } from "../../model/repeat";
import type { Todo } from "../../model/types";
import { monthDayInWords, timeInWords, weekdayName } from "../../text/format";
import { t } from "../../text/language";
import { RemovableChip } from "../QuickAdd";
import { Choice, Count, Field, type Option, When } from "./fields";

const EVERY_WEEKDAY = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR";

interface Props {
  todo: Todo;
  /** The rule as stored, which stays on offer if the picker cannot express it. */
  stored?: string;
  /** The day that the series starts from. */
  day: string;
  edit: (edits: Partial<Todo>) => void;
}

function MonthDay({ repeat, day, set }: { repeat: Repeat; day: string; set: (parts: Partial<Repeat>) => void }) {
  const weekday = WEEKDAYS[weekdayOf(day)];
  const nth = Math.ceil(+day.slice(8) / 7);
  const value = repeat.BYDAY ?? repeat.BYMONTHDAY ?? "";
  const partsOf = (choice: string) =>
    /[A-Z]/.test(choice) ? { BYDAY: choice, BYMONTHDAY: "" } : { BYDAY: "", BYMONTHDAY: choice };
  const choices = new Set(["", value, `${nth > 4 ? -1 : nth}${weekday}`, `-1${weekday}`, "-1"]);
  const options = [...choices].map((choice): Option => [choice, monthDayInWords(partsOf(choice)) || t.sameDay]);
  return <Choice label={t.on} value={value} options={options} onChange={(choice) => set(partsOf(choice))} />;
}

function Weekdays({ chosen, set }: { chosen: string[]; set: (parts: Partial<Repeat>) => void }) {
  const toggle = (code: string) => WEEKDAYS.filter((each) => chosen.includes(each) !== (each === code)).join();
  return (
    <div class="field weekdays">
      {WEEKDAYS.map((code) => (
        <button
          key={code}
          type="button"
          aria-label={weekdayName(code, "long")}
          aria-pressed={chosen.includes(code)}
          onClick={() => set({ BYDAY: toggle(code) })}
        >
          {weekdayName(code, "narrow")}
        </button>
      ))}
    </div>
  );
}

/** Several times a day share their minute, as an RRULE's do. */
function Hours({ due, repeat, set }: { due: string; repeat: Repeat; set: (parts: Partial<Repeat>) => void }) {
  const [ownHour = 0, ownMinute] = timeOf(due).split(":").map(Number);
  const hours = repeat.BYHOUR?.split(",").map(Number) ?? [ownHour];
  const BYMINUTE = repeat.BYHOUR ? repeat.BYMINUTE : ownMinute ? `${ownMinute}` : "";
  const choose = (chosen: number[]) => set({ BYHOUR: chosen.sort((a, b) => a - b).join(), BYMINUTE });
  const words = (hour: number) =>
    timeInWords(joinDue(dayOf(due), timesOf({ ...repeat, BYHOUR: `${hour}`, BYMINUTE })[0] ?? ""));
  const others = [...Array(24).keys()].filter((hour) => !hours.includes(hour));
  return (
    <>
      <Choice
        label={t.moreTimes}
        none={hours.length > 1 ? t.add : t.none}
        options={others.map((hour) => [`${hour}`, words(hour)])}
        onChange={(hour) => hour && choose([...hours, +hour])}
      />
      {hours.length > 1 && (
        <div class="tags values">
          {hours.map((hour) => (
            <RemovableChip
              key={hour}
              words={words(hour)}
              does={t.remove}
              onClick={() => choose(hours.filter((other) => other !== hour))}
            />
          ))}
        </div>
      )}
    </>
  );
}

/** A row for each day or range, and an empty one for the next. */
function SkipDates({ todo: { skip_dates = [] }, edit }: Props) {
  return [...skip_dates, ...(skip_dates.includes("") ? [] : [""])].map((range, place) => {
    const [first = "", last = ""] = range.split("/");
    const set = (...days: string[]) =>
      edit({ skip_dates: Object.assign([...skip_dates], { [place]: days.filter(Boolean).join("/") }) });
    return (
      <Fragment key={place}>
        <When
          name="skip_dates"
          label={place && !range ? t.skipMore : t.field.skip_dates}
          value={first}
          onChange={(day) => set(day, day && last)}
          onClear={() => edit({ skip_dates: skip_dates.toSpliced(place, 1) })}
        />
        {first && <When name="skip_dates" label={t.skipThrough} value={last} onChange={(day) => set(first, day)} />}
      </Fragment>
    );
  });
}

function Details({ todo, repeat, day, edit }: Props & { repeat: Repeat }) {
  const { FREQ, INTERVAL = "1", BYDAY, COUNT, UNTIL } = repeat;
  const set = (parts: Partial<Repeat>) => edit({ repeat: writeRepeat({ ...repeat, ...parts }) });
  const compact = (date: string) => date.replaceAll("-", "");
  const endings: Option[] = [
    ["", t.never],
    ["date", t.onDate],
    ["count", t.afterCount],
  ];
  return (
    <>
      <Count
        label={t.every}
        value={INTERVAL}
        unit={t.unit(FREQ, +INTERVAL)}
        onChange={(INTERVAL) => set({ INTERVAL })}
      />
      {FREQ === "WEEKLY" && (
        <Weekdays chosen={BYDAY?.split(",") ?? WEEKDAYS.slice(weekdayOf(day), weekdayOf(day) + 1)} set={set} />
      )}
      {FREQ === "MONTHLY" && <MonthDay repeat={repeat} day={day} set={set} />}
      {FREQ === "DAILY" && timeOf(todo.due) && <Hours due={todo.due ?? ""} repeat={repeat} set={set} />}
      <Choice
        label={t.field.repeat_from}
        value={todo.repeat_from ?? "due"}
        options={[
          ["due", t.fromDue],
          ["completion", t.fromCompletion],
        ]}
        onChange={(from) => edit({ repeat_from: from as Todo["repeat_from"] })}
      />
      <Choice
        label={t.ends}
        value={COUNT ? "count" : UNTIL && "date"}
        options={endings}
        onChange={(end) =>
          set({ COUNT: end === "count" ? "10" : "", UNTIL: end === "date" ? compact(addDays(day, 90)) : "" })
        }
      />
      {COUNT && <Count label={t.afterCount} value={COUNT} unit={t.times} onChange={(COUNT) => set({ COUNT })} />}
      {UNTIL && (
        <Field label={t.onDate}>
          <input
            type="date"
            required
            max="2999-12-31"
            aria-label={t.onDate}
            defaultValue={UNTIL.replace(/(....)(..)/, "$1-$2-")}
            onChange={({ currentTarget: input }) => input.validity.valid && set({ UNTIL: compact(input.value) })}
          />
        </Field>
      )}
    </>
  );
}

export function RepeatFields(props: Props) {
  const { todo, stored, edit } = props;
  const rule = todo.repeat ?? "";
  const repeat = parseRepeat(rule);
  const value = repeat && rule !== EVERY_WEEKDAY ? `FREQ=${repeat.FREQ}` : rule;
  const options: Option[] = [["", t.never], ...FREQUENCIES.map((each): Option => [`FREQ=${each}`, t[each]])];
  options.splice(2, 0, [EVERY_WEEKDAY, t.everyWeekday]);
  if (stored && !parseRepeat(stored)) options.push([stored, t.customRule]);
  return (
    <>
      <Choice
        icon="repeat"
        label={t.field.repeat}
        value={value}
        options={options}
        onChange={(repeat) => edit({ repeat })}
      />
      {repeat ? <Details key={repeat.FREQ} {...props} repeat={repeat} /> : rule && <p class="hint">{rule}</p>}
      {rule && todo.repeat_from !== "completion" && (
        <Choice
          label={t.field.if_missed}
          value={todo.if_missed ?? (/DAILY|WEEKLY/.test(rule) ? "skip" : "keep")}
          options={Object.entries(t.ifMissed)}
          onChange={(choice) => edit({ if_missed: choice as Todo["if_missed"] })}
        />
      )}
      {rule && <SkipDates {...props} />}
    </>
  );
}
