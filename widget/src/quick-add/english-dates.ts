/** Days and times in English, and in figures. */
import { addDays } from "../model/dates";
import { longest, needing, phrase, sequence, skipped } from "./combinators";
import {
  addDuration,
  endOfMonth,
  inMonth,
  inWeek,
  minutesFromNow,
  nextDate,
  restOfWeek,
  weekdayAfter,
} from "./date-math";
import {
  DATE,
  durationOf,
  HOUR,
  MONTH,
  monthOf,
  NUMBER,
  numberOf,
  ORDINAL,
  PART,
  partOf,
  UNIT,
  WEEKDAY,
  weekdayNamed,
} from "./english-lexicon";
import type { Slots } from "./types";

const YEAR = "(?:,? (\\d{4}))?";
const RANGE = "[-–]|to|or";
const NO_STREET = "(?! (?:[a-z]{1,20} ){1,2}(?:street|st|road|rd|avenue|ave|lane)\\b)";
const AMOUNT = `${NUMBER}|an?|a couple(?: of)?`;

const atEnd = (slots?: Slots) => needing("end", slots);
const yearOf = (digits?: string) => (digits ? Number(digits.padStart(4, "20")) : undefined);

const calendarDate = longest(
  phrase(`(${MONTH})\\.? (?:the )?(${DATE})${YEAR}`, ([month, date, year], { today }) =>
    atEnd(nextDate(today, numberOf(date), monthOf(month), yearOf(year))),
  ),
  phrase(`(?:the )?(${DATE}) (?:of )?(${MONTH})${YEAR}`, ([date, month, year], { today }) =>
    atEnd(nextDate(today, numberOf(date), monthOf(month), yearOf(year))),
  ),
  phrase(
    "(20\\d\\d)([-/.])(\\d\\d?)\\2(\\d\\d?)(?:t(\\d\\d):(\\d\\d))?",
    ([year, , month, date, hour, minute], line) => {
      const day = nextDate(line.today, Number(date), Number(month), Number(year));
      return day && hour ? { ...day, ...clock(hour, minute, true) } : day;
    },
  ),
  phrase("(\\d\\d?)/(\\d\\d?)(?:/((?:20)?\\d\\d))?", ([first, second, year], { today, dayFirst }) => {
    const [date, month] = dayFirst ? [first, second] : [second, first];
    return atEnd(nextDate(today, Number(date), Number(month), yearOf(year)));
  }),
);

const dateOfMonth = phrase("the (\\d\\d?)(?:st|nd|rd|th)(?! of)", ([date], { today }) =>
  needing("adjacent", nextDate(today, Number(date))),
);

export const englishDay = longest(
  phrase("today", (_, { today }) => ({ day: today })),
  phrase(`tonight|tonite|this (${PART})`, ([part], { today }) => ({ day: today, ...partOf(part || "night") })),
  phrase("tomorrow|tomm?orr?ow|tmrw?", (_, { today }) => ({ day: addDays(today, 1) })),
  phrase("(?:the )?day after tomorrow", (_, { today }) => ({ day: addDays(today, 2) })),
  phrase(`(${WEEKDAY})`, ([name], { today }) => atEnd({ day: weekdayAfter(today, weekdayNamed(name)) })),
  phrase(`(?:this coming|this|coming) (${WEEKDAY})|(${WEEKDAY}) this week`, ([name, other], { today }) => ({
    day: weekdayAfter(today, weekdayNamed(name || other)),
  })),
  phrase(`next (?:week,? (?:on )?)?(${WEEKDAY})|(${WEEKDAY}) (?:of )?next week`, ([name, other], { today }) => ({
    day: inWeek(today, 1, weekdayNamed(name || other)),
  })),
  phrase("next week", (_, { today }) => ({ day: inWeek(today, 1, 0) })),
  phrase("next weekend", (_, { today }) => ({ day: inWeek(today, 1, 5) })),
  phrase("(?:this|(?:on|at|over) the) weekend", (_, { today }) => ({ day: restOfWeek(today, 5) })),
  phrase("next month", (_, { today }) => ({ day: inMonth(today, 1, 1) })),
  phrase(`(?:the )?(${ORDINAL}) of next month`, ([date], { today }) =>
    numberOf(date) >= 1 && numberOf(date) <= 31 ? { day: inMonth(today, 1, numberOf(date)) } : undefined,
  ),
  phrase("(?:at )?(?:the )?(?:end|last day) of (?:the |this |(next) )?(week|month|year)", ([next, unit], { today }) => {
    if (unit === "week") return atEnd({ day: next ? inWeek(today, 1, 4) : restOfWeek(today, 4) });
    if (unit === "month") return atEnd({ day: inMonth(today, next ? 1 : 0, -1) });
    return atEnd({ day: `${Number(today.slice(0, 4)) + (next ? 1 : 0)}-12-31` });
  }),
  phrase(`(?:at )?(?:the )?end of (${MONTH})`, ([month], { today }) => atEnd(endOfMonth(today, monthOf(month)))),
  phrase(`in (${AMOUNT}) (${UNIT})s?(?:['’]? time)?`, ([count, unit], { today }) =>
    atEnd({ day: addDuration(today, durationOf(count, unit)) }),
  ),
  phrase(`(?:in )?(${AMOUNT}) (${UNIT})s? from (?:now|today|(tomorrow)|(${WEEKDAY}))`, (groups, { today }) => {
    const [count, unit, tomorrow, name] = groups;
    const from = name ? weekdayAfter(today, weekdayNamed(name)) : addDays(today, tomorrow ? 1 : 0);
    return { day: addDuration(from, durationOf(count, unit)) };
  }),
  calendarDate,
  dateOfMonth,
  sequence([`(?:${WEEKDAY})[.,]?`, longest(calendarDate, dateOfMonth)], (date) => ({ ...date, needs: undefined })),
);

/** An hour past 12, or with a zero before it, is on the 24-hour clock. */
function clock(hour = "", minute = "", exact = false): Slots | undefined {
  const hours = numberOf(hour);
  if (hours > 23 || Number(minute) > 59) return;
  return { time: { minutes: hours * 60 + Number(minute), exact: exact || hours > 12 || hour.startsWith("0") } };
}

const MINUTES_FROM_HOUR: Record<string, number> = { "half past": 30, "quarter past": 15, "quarter to": -15 };

const timeOfDay = longest(
  phrase(`(${HOUR})(?:[:.]?(\\d\\d))? ?([ap])(?:m|\\.m\\.?)`, ([hour, minute, half]) =>
    numberOf(hour) > 12 ? undefined : clock(`${(numberOf(hour) % 12) + (half === "p" ? 12 : 0)}`, minute, true),
  ),
  // An odd minute is more often a verse or a ratio: "John 3:16".
  phrase("(\\d\\d?):(\\d\\d)", ([hour, minute]) =>
    needing(Number(minute) % 5 ? "adjacent" : "end", clock(hour, minute)),
  ),
  phrase(`(${HOUR}) o['’]?clock`, ([hour]) => atEnd(clock(hour))),
  phrase(`(?:a )?(half|quarter) (past|to) (${HOUR})`, ([share, side, hour]) => {
    const [time, offset] = [clock(hour)?.time, MINUTES_FROM_HOUR[`${share} ${side}`]];
    return time?.minutes && offset ? atEnd({ time: { ...time, minutes: time.minutes + offset } }) : undefined;
  }),
  phrase("(?:12 )?(?:noon|midday|(midnight))", ([midnight]) =>
    atEnd({ time: { minutes: midnight ? 1440 : 720, exact: true } }),
  ),
);

/** After "on" or "at", words that needed an adjacent phrase need only end their clause. */
const afterPreposition = (slots: Slots): Slots => ({ ...slots, needs: slots.needs && "end" });

export const englishDates = longest(
  englishDay,
  sequence(["(?:due )?(?:on(?! to| tmr)|by)|due:?", englishDay], afterPreposition),
  // No field holds a stretch, a choice, or a time on another clock.
  skipped("(?:on)?", englishDay, RANGE, englishDay),
  skipped("(?:at)?", timeOfDay, RANGE, timeOfDay),
  skipped("(?:at)?", timeOfDay, "utc|gmt|bst|ces?t|[ecmp][sd]t|[ep]t"),
  timeOfDay,
  sequence(["(?:due )?(?:at|by)(?: around| about)?|around|due|@", timeOfDay], afterPreposition),
  phrase(`(?:at|@) (${HOUR})(?:\\.([0-5][05]))?${NO_STREET}`, ([hour, minute]) =>
    minute || (numberOf(hour) >= 1 && numberOf(hour) <= 12) ? atEnd(clock(hour, minute)) : undefined,
  ),
  phrase(`(${HOUR})(?= in the (?:${PART})| tonight)`, ([hour]) => clock(hour)),
  phrase(`(in the |at )?(${PART})`, ([led, part]) => ({ ...partOf(part), needs: led ? "adjacent" : "preceded" })),
  phrase(`in (${AMOUNT}|\\d\\.5) ?(?:(hours?|hrs?|h)|minutes?|mins?)`, ([count = "", hours], line) =>
    atEnd(minutesFromNow(line, (Number(count) || numberOf(count)) * (hours ? 60 : 1))),
  ),
  phrase("in (?:half an hour|(an hour and a half))", ([more], line) => atEnd(minutesFromNow(line, more ? 90 : 30))),
);
