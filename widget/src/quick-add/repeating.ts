/** What the languages' tables of repeats share, and the RRULE that a repeat becomes. */
import { WEEKDAYS } from "../model/repeat";
import { isDate } from "./calendar";
import type { Reading, Span } from "./reading";

export const WORKDAYS = [0, 1, 2, 3, 4];
export const WEEKEND = [5, 6];
const FREQUENCIES = { day: "DAILY", week: "WEEKLY", month: "MONTHLY", year: "YEARLY" };

const inOrder = (numbers: number[]) => [...new Set(numbers)].sort((one, other) => one - other);

export const weekdayRange = (first: number, last: number) =>
  Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);

export const onWeekdays = (weekdays: number[]): Reading => ({ picks: { unit: "week", weekdays: inOrder(weekdays) } });

export const onDates = (dates: number[]): Reading | undefined =>
  dates.every((date) => isDate(Math.abs(date))) ? { picks: { unit: "month", monthDays: inOrder(dates) } } : undefined;

/** Picked days repeat in their own unit, and go with no other: "every week on the 15th" is no rule. */
export function repeating(reading: Reading): Reading | undefined {
  if (!reading.picks) return;
  const every = reading.every ?? { count: 1, unit: reading.picks.unit };
  return every.unit === reading.picks.unit ? { ...reading, every } : undefined;
}

export function writeRule(every: Span, { picks, ending }: Reading, until?: string): string {
  const parts = {
    FREQ: FREQUENCIES[every.unit],
    INTERVAL: every.count > 1 && every.count,
    BYMONTH: picks?.month,
    BYDAY: picks?.weekdays?.map((weekday) => `${picks.nth ?? ""}${WEEKDAYS[weekday]}`),
    BYMONTHDAY: picks?.monthDays,
    COUNT: ending && "times" in ending && ending.times,
    UNTIL: until?.replaceAll("-", ""),
  };
  return Object.entries(parts)
    .flatMap(([name, value]) => (value ? `${name}=${value}` : []))
    .join(";");
}
