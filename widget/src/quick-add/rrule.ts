/** What the languages' grammars of repeats share, and the RRULE that a repeat becomes. */
import { WEEKDAYS } from "../model/repeat";
import { isDate } from "./date-math";
import type { Duration, Slots } from "./types";

export const WORKDAYS = [0, 1, 2, 3, 4];
export const WEEKEND = [5, 6];
const FREQUENCIES = { day: "DAILY", week: "WEEKLY", month: "MONTHLY", year: "YEARLY" };

const inOrder = (numbers: number[]) => [...new Set(numbers)].sort((one, other) => one - other);

export const weekdayRange = (first: number, last: number) =>
  Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);

export const onWeekdays = (weekdays: number[]): Slots => ({ byRule: { unit: "week", weekdays: inOrder(weekdays) } });

export const onDates = (dates: number[]): Slots | undefined =>
  dates.every((date) => isDate(Math.abs(date))) ? { byRule: { unit: "month", monthDays: inOrder(dates) } } : undefined;

export const onYearDay = (month: number, date: number): Slots | undefined =>
  isDate(date, month) ? { byRule: { unit: "year", month, monthDays: [date] } } : undefined;

export const untilDay = ({ day }: Slots): Slots | undefined =>
  day ? { ending: { until: day }, needs: "repeat" } : undefined;

/** BY parts repeat in their own unit, and go with no other: "every week on the 15th" is no rule. */
export function asRepeat(slots: Slots): Slots | undefined {
  if (!slots.byRule) return;
  const every = slots.every ?? { count: 1, unit: slots.byRule.unit };
  return every.unit === slots.byRule.unit ? { ...slots, every } : undefined;
}

export function toRRule(every: Duration, { byRule, ending }: Slots, until?: string): string {
  const parts = {
    FREQ: FREQUENCIES[every.unit],
    INTERVAL: every.count > 1 && every.count,
    BYMONTH: byRule?.month,
    BYDAY: byRule?.weekdays?.map((weekday) => `${byRule.nth ?? ""}${WEEKDAYS[weekday]}`),
    BYMONTHDAY: byRule?.monthDays,
    COUNT: ending && "times" in ending && ending.times,
    UNTIL: until?.replaceAll("-", ""),
  };
  return Object.entries(parts)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join(";");
}
