/** Days and times are ISO text on the user's clock, which sorts as text. The browser's zone plays no part. */

const DAY_MS = 86_400_000;

export const dayOf = (due: string) => due.slice(0, 10);
export const timeOf = (due = "") => due.slice(11, 16);
export const joinDue = (day: string, time: string) => (day && time ? `${day}T${time}` : day);

/** A `Date` whose UTC reading is the given clock reading. */
export const asUtc = (due: string) => new Date(`${dayOf(due)}T${timeOf(due) || "00:00"}Z`);
export const addDays = (day: string, days: number) => dayOf(new Date(+asUtc(day) + days * DAY_MS).toISOString());
export const daysBetween = (from: string, to: string) => (+asUtc(dayOf(to)) - +asUtc(from)) / DAY_MS;
/** Monday is 0. */
export const weekdayOf = (day: string) => (asUtc(day).getUTCDay() + 6) % 7;

const clocks = new Map<string, Intl.DateTimeFormat>();

function clockOf(timeZone: string) {
  // Swedish writes a moment as ISO does.
  const options = { dateStyle: "short", timeStyle: "short" } as const;
  try {
    return new Intl.DateTimeFormat("sv", { ...options, timeZone });
  } catch {
    return new Intl.DateTimeFormat("sv", options); // A zone newer than this browser: its own is the best guess.
  }
}

/** What the clocks of a zone read at an instant. */
export function localMoment(instant: number, timeZone: string): string {
  const clock = clocks.get(timeZone) ?? clockOf(timeZone);
  clocks.set(timeZone, clock);
  return clock.format(instant).replace(" ", "T");
}

export const mondayOf = (day: string) => addDays(day, -weekdayOf(day));
/** The first day of the month that lies so many months from this day's. */
export const monthOf = (day: string, months = 0) =>
  dayOf(new Date(Date.UTC(+day.slice(0, 4), +day.slice(5, 7) - 1 + months)).toISOString());
export const daysFrom = (first: string, last: string) =>
  Array.from({ length: daysBetween(first, last) + 1 }, (_, days) => addDays(first, days));
