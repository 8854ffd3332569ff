/** Turns what a line says of days, times and repeats into a todo's fields. */
import { addDays } from "../model/dates";
import { addDuration, addMinutes, DAY_MINUTES, firstOccurrence, isTooFar } from "./date-math";
import { toRRule } from "./rrule";
import type { DayPart, Line, Slots } from "./types";

export interface Schedule {
  due?: string;
  minutes?: number;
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

/** Words that move those twelve hours: "Dinner at 8", "Wake up at 6". */
const HINTS: [RegExp, earliest: number][] = [
  [
    /\b(?:dinner|supper|table|restaurant|drinks|party|pub|bar|karaoke|theat(?:re|er)|movies?|cinema|concert|gig|bed(?:time)?|night|evening)\b|晚[饭餐宴会班课自]|聚餐|火锅|烧烤|电影|夜宵|睡/,
    12,
  ],
  [/\b(?:breakfast|wake|get up|alarm|sunrise|morning)\b|早[饭餐起班课读操自市]|起床|晨/, 4],
];
const HALF_DAY = DAY_MINUTES / 2;
const NIGHT_ENDS = 5 * 60;

const modulo = (number: number, size: number) => ((number % size) + size) % size;

/** Past 24 hours for the night that ends the day. */
function minutesOf({ time, part }: Slots, text: string): number | undefined {
  if (!time) return part && PARTS[part][0] * 60;
  if (time.exact) return time.minutes + (part === "night" && time.minutes < NIGHT_ENDS ? DAY_MINUTES : 0);
  const hour = part ? PARTS[part][1] : (HINTS.find(([words]) => words.test(text))?.[1] ?? EARLIEST_BARE_HOUR);
  return hour * 60 + modulo(time.minutes - hour * 60, HALF_DAY);
}

/** The start, and the length of a range. An end that is sure of its half of the day settles the start: "11-1pm". */
function timesOf(slots: Slots, text: string): [start?: number, length?: number] {
  const [start, end] = [minutesOf(slots, text), slots.endTime && minutesOf(slots.endTime, text)];
  if (start === undefined || end === undefined) return [start];
  const [startIsSure, endIsSure] = [slots, slots.endTime].map((each) => each?.time?.exact || each?.part);
  const length = modulo(end - start, startIsSure && endIsSure ? DAY_MINUTES : HALF_DAY) || HALF_DAY;
  return [endIsSure && !startIsSure ? modulo(end - length, DAY_MINUTES) : start, length];
}

/** Undefined for a day or a repeat that would never come round. */
export function scheduleOf(slots: Slots, { now, today, normalized }: Line): Schedule | undefined {
  const { day, every, byRule, ending } = slots;
  if (day && isTooFar(day, today)) return;
  let [minutes, length] = timesOf(slots, normalized);
  // A rule's time must lie in the day that it names.
  if (every && minutes && minutes >= DAY_MINUTES) minutes = minutes > DAY_MINUTES ? minutes - DAY_MINUTES : minutes - 1;
  const on = (date: string) => (minutes === undefined ? date : addMinutes(date, minutes));
  const isPast = (date: string) => minutes !== undefined && on(date) <= now;

  let first: string | undefined = day ?? today;
  if (!every) {
    if (!day)
      return minutes === undefined ? {} : { due: on(isPast(today) ? addDays(today, 1) : today), minutes: length };
    // "Tonight", said at ten, is not overdue.
    return { due: !slots.time && isPast(day) ? day : on(day), minutes: length };
  }
  if (isPast(first)) first = day && !byRule ? addDuration(day, every) : addDays(first, 1);
  if (byRule) first = firstOccurrence(first, byRule);
  if (!first || isTooFar(first, today)) return;
  let until = ending && "until" in ending ? ending.until : undefined;
  if (ending && "after" in ending) until = addDays(addDuration(first, ending.after), -1);
  if (until && (until < first || isTooFar(until, today))) return;
  return {
    due: on(first),
    minutes: length,
    repeat: toRRule(every, slots, until),
    ...(slots.fromCompletion && { repeat_from: "completion" }),
  };
}
