/** Turns what a line says of days, times and repeats into a todo's fields. */
import { addDays } from "../model/dates";
import { addDuration, addMinutes, DAY_MINUTES, firstOccurrence, isTooFar } from "./date-math";
import { toRRule } from "./rrule";
import type { DayPart, Line, Slots } from "./types";

export interface Schedule {
  due?: string;
  repeat?: string;
  repeat_from?: "completion";
}

/** Each part of the day: its hour when none is given, and the first of the twelve hours in which a given one lies. */
const PARTS: Record<DayPart, [usual: number, earliest: number]> = {
  "early morning": [6, 0],
  morning: [9, 0],
  noon: [12, 10],
  afternoon: [15, 12],
  evening: [18, 12],
  night: [20, 16],
};
/** With no part of the day, 8 to 11 are before noon and 1 to 7 after it. */
const EARLIEST_BARE_HOUR = 8;

/** Past 24 hours for the night that ends the day. */
function minutesOf({ time, part }: Slots): number | undefined {
  if (!time) return part && PARTS[part][0] * 60;
  if (time.exact) return time.minutes;
  const earliest = (part ? PARTS[part][1] : EARLIEST_BARE_HOUR) * 60;
  return earliest + ((time.minutes - earliest + DAY_MINUTES) % 720);
}

/** Undefined for a day or a repeat that would never come round. */
export function scheduleOf(slots: Slots, { now, today }: Line): Schedule | undefined {
  const { day, every, byRule, ending } = slots;
  if (day && isTooFar(day, today)) return;
  let minutes = minutesOf(slots);
  // A rule's time must lie in the day that it names.
  if (every && minutes && minutes >= DAY_MINUTES) minutes = minutes > DAY_MINUTES ? minutes - DAY_MINUTES : minutes - 1;
  const on = (date: string) => (minutes === undefined ? date : addMinutes(date, minutes));
  const isPast = (date: string) => minutes !== undefined && on(date) <= now;

  let first: string | undefined = day ?? today;
  if (!every) {
    if (!day) return minutes === undefined ? {} : { due: on(isPast(today) ? addDays(today, 1) : today) };
    // "Tonight", said at ten, is not overdue.
    return { due: !slots.time && isPast(day) ? day : on(day) };
  }
  if (isPast(first)) first = day && !byRule ? addDuration(day, every) : addDays(first, 1);
  if (byRule) first = firstOccurrence(first, byRule);
  if (!first || isTooFar(first, today)) return;
  let until = ending && "until" in ending ? ending.until : undefined;
  if (ending && "after" in ending) until = addDays(addDuration(first, ending.after), -1);
  if (until && (until < first || isTooFar(until, today))) return;
  return {
    due: on(first),
    repeat: toRRule(every, slots, until),
    ...(slots.fromCompletion && { repeat_from: "completion" }),
  };
}
