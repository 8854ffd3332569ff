/** Date arithmetic. A day that does not exist, or is past, is undefined. */
import { addDays, asUtc, dayOf, weekdayOf } from "../model/dates";
import type { ByRule, Duration, Line, Slots } from "./types";

export const DAY_MINUTES = 1440;
/** Leap days can be eight years apart. */
const LONGEST_WAIT_DAYS = 8 * 366;
const FARTHEST_YEARS = 100;

const numbersOf = (day: string) => day.split("-").map(Number) as [number, number, number];
const isoDay = (year: number, month: number, date: number) =>
  dayOf(new Date(Date.UTC(year, month - 1, date)).toISOString());
const monthLength = (year: number, month: number) => new Date(Date.UTC(year, month, 0)).getUTCDate();

/** A number that leads further ahead was not meant as a date. */
export const isTooFar = (day: string, today: string) => numbersOf(day)[0] > numbersOf(today)[0] + FARTHEST_YEARS;

export const addMinutes = (moment: string, minutes: number) =>
  new Date(+asUtc(moment) + minutes * 60_000).toISOString().slice(0, 16);

/** A date in the month that is `months` on. -1, or a date that the month lacks, is its last. */
export function inMonth(day: string, months: number, date: number): string {
  const [year, month] = numbersOf(day);
  const length = monthLength(year, month + months);
  return isoDay(year, month + months, date < 0 ? length : Math.min(date, length));
}

export function addDuration(day: string, { count, unit }: Duration): string {
  if (unit === "day" || unit === "week") return addDays(day, unit === "day" ? count : count * 7);
  return inMonth(day, unit === "month" ? count : count * 12, numbersOf(day)[2]);
}

export const weekdayAfter = (day: string, weekday: number) => addDays(day, ((weekday - weekdayOf(day) + 6) % 7) + 1);
export const inWeek = (day: string, weeks: number, weekday: number) =>
  addDays(day, weeks * 7 + weekday - weekdayOf(day));

/** This week's, or today once that has gone by. */
export const restOfWeek = (today: string, weekday: number) => inWeek(today, 0, Math.max(weekday, weekdayOf(today)));

export const inThisWeek = (today: string, weekday: number): Slots | undefined =>
  weekday < weekdayOf(today) ? undefined : { day: inWeek(today, 0, weekday) };

export const onItsWeekday = ({ day, weekday, time }: Slots): Slots | undefined =>
  day && weekdayOf(day) === weekday ? { day, ...(time && { time }) } : undefined;

/** The next such date, today included. Without a month it is of any month that has it. */
export function nextDate(today: string, date: number, month?: number, year?: number): Slots | undefined {
  const [thisYear, thisMonth] = numbersOf(today);
  for (let step = 0; step <= 8; step++) {
    const [inYear, ofMonth] = month === undefined ? [thisYear, thisMonth + step] : [year ?? thisYear + step, month];
    if (date < 1 || date > monthLength(inYear, ofMonth) || month === 0 || (month ?? 1) > 12) continue;
    const day = isoDay(inYear, ofMonth, date);
    if (day >= today && !isTooFar(day, today)) return { day };
  }
}

export function endOfMonth(today: string, month: number, year?: number): Slots | undefined {
  const first = nextDate(inMonth(today, 0, 1), 1, month, year)?.day;
  return first ? { day: inMonth(first, 0, -1) } : undefined;
}

export function minutesFromNow({ now }: Line, minutes: number): Slots {
  const moment = addMinutes(now, Math.round(minutes));
  const day = dayOf(moment);
  return { day, time: { minutes: (+asUtc(moment) - +asUtc(day)) / 60_000, exact: true } };
}

/** As on the server, a month's last day stands in for a date that it lacks. */
function matchesRule(day: string, { weekdays, nth, monthDays, month }: ByRule): boolean {
  const [year, itsMonth, date] = numbersOf(day);
  const length = monthLength(year, itsMonth);
  return (
    (!month || month === itsMonth) &&
    (!weekdays || weekdays.includes(weekdayOf(day))) &&
    (!nth || (nth < 0 ? date + 7 > length : Math.ceil(date / 7) === nth)) &&
    (!monthDays || monthDays.some((wanted) => date === (wanted < 0 ? length : Math.min(wanted, length))))
  );
}

export function firstOccurrence(from: string, byRule: ByRule): string | undefined {
  for (let days = 0; days < LONGEST_WAIT_DAYS; days++) {
    if (matchesRule(addDays(from, days), byRule)) return addDays(from, days);
  }
}

export const isDate = (date: number, month = 1) =>
  date >= 1 && month >= 1 && month <= 12 && date <= monthLength(2000, month);
