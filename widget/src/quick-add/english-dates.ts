/** Days and times in English, and in figures. */
import { addDays } from "../model/dates";
import { longest, needing, phrase, sequence } from "./combinators";
import {
  addDuration,
  endOfMonth,
  inMonth,
  inThisWeek,
  inWeek,
  minutesFromNow,
  nextDate,
  onItsWeekday,
  restOfWeek,
  weekdayAfter,
} from "./date-math";
import {
  CLAUSE_END,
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
const NO_STREET = "(?! (?:[a-z]{1,20} ){1,2}(?:street|st|road|rd|avenue|ave|lane)\\b)";
const FRACTION = /^(?:1\/[2348]|2\/3|3\/4)$/;
/** Better known as names than as dates. */
const NOT_A_NAME = "(?!(?:9/11|7/11|24/7)(?![/\\d]))";
const AMOUNT = `${NUMBER}|an?|a couple(?: of)?`;

const atEnd = (slots?: Slots) => needing("end", slots);
const yearOf = (digits?: string) => (digits ? Number(digits.padStart(4, "20")) : undefined);

const calendarDate = longest(
  phrase(`(${MONTH})\\.? (?:the )?(${DATE})(?! [ap]m\\b)${YEAR}`, ([month, date, year], { today }) =>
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
  phrase(`${NOT_A_NAME}(\\d\\d?)/(\\d\\d?)(?:/((?:20)?\\d\\d))?`, ([first, second, year], { today, dayFirst }) => {
    const [date, month] = dayFirst ? [first, second] : [second, first];
    const mayBeAmount = !year && FRACTION.test(`${first}/${second}`);
    return needing(mayBeAmount ? "adjacent" : "end", nextDate(today, Number(date), Number(month), yearOf(year)));
  }),
);

// "Sam's 21st" is a birthday.
const dateOfMonth = phrase("(?:the |(?<!['’]s ))(\\d\\d?)(?:st|nd|rd|th)(?! of)", ([date], { today }) =>
  needing("adjacent", nextDate(today, Number(date))),
);

export const englishDay = longest(
  phrase("today", (_, { today }) => ({ day: today })),
  phrase(`tonight|tonite|this (${PART})`, ([part], { today }) => ({ day: today, ...partOf(part || "night") })),
  phrase("tomorrow|tomm?orr?ow|tmrw?|tmw|tomoz|2morr?ow?", (_, { today }) => ({ day: addDays(today, 1) })),
  phrase("(?:the )?day after tomorrow", (_, { today }) => ({ day: addDays(today, 2) })),
  phrase(`(${WEEKDAY})`, ([name], { today }) => atEnd({ day: weekdayAfter(today, weekdayNamed(name)) })),
  phrase(`(this|(?:this )?coming) (${WEEKDAY})`, ([word, name], { today }) => ({
    day: weekdayAfter(word === "this" ? addDays(today, -1) : today, weekdayNamed(name)),
  })),
  phrase(`(${WEEKDAY}),? this week`, ([name], { today }) => inThisWeek(today, weekdayNamed(name))),
  phrase(
    `ne?xt (?:(?:week|wk),? (?:on )?)?(${WEEKDAY})|(${WEEKDAY}),? (?:of )?next (?:week|wk)`,
    ([name, other], { today }) => ({
      day: inWeek(today, 1, weekdayNamed(name || other)),
    }),
  ),
  phrase("ne?xt (?:week|wk)", (_, { today }) => ({ day: inWeek(today, 1, 0) })),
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
  phrase(
    `(?:in )?(${AMOUNT}) (${UNIT})s? (?:(from) |on |this )?(?:now|today|(tomorrow)|(${WEEKDAY}))`,
    (groups, { today }) => {
      const [count, unit, from, tomorrow, name] = groups;
      // "Book 3 days tomorrow" counts days, and "in 2 weeks on Friday" may mean either Friday.
      if (!from && !/^an? (?:week|fortnight)$/.test(`${count} ${unit}`)) return;
      const base = name ? weekdayAfter(today, weekdayNamed(name)) : addDays(today, tomorrow ? 1 : 0);
      return { day: addDuration(base, durationOf(count, unit)) };
    },
  ),
  calendarDate,
  dateOfMonth,
  // A weekday that is not the date's own shows that one of them is a slip.
  sequence(
    [phrase(`(${WEEKDAY})[.,]?`, ([name]) => ({ weekday: weekdayNamed(name) })), longest(calendarDate, dateOfMonth)],
    onItsWeekday,
  ),
);

/** An hour past 12, or with a zero before it, is on the 24-hour clock. */
function clock(hour = "", minute = "", exact = false): Slots | undefined {
  const hours = numberOf(hour);
  if (hours > 23 || Number(minute) > 59) return;
  return { time: { minutes: hours * 60 + Number(minute), exact: exact || hours > 12 || hour.startsWith("0") } };
}

const MINUTE_WORDS: Record<string, number> = { five: 5, ten: 10, quarter: 15, twenty: 20, half: 30 };

function clockWithMeridiem(hour = "", minute = "", half = ""): Slots | undefined {
  if (!half) return clock(hour, minute);
  return numberOf(hour) > 12 ? undefined : clock(`${(numberOf(hour) % 12) + (half === "p" ? 12 : 0)}`, minute, true);
}

const RANGE_SIDE = "(\\d\\d?)(?:[:.]?(\\d\\d))?(?: ?([ap])(?:m|\\.m\\.?)|([ap]))?";

function range(groups: string[]): Slots | undefined {
  const [hour, minute, half, letter, endHour, endMinute, endHalf, endLetter] = groups;
  const isOn24Hours = Number(endHour) > 12 && !half;
  const start = isOn24Hours ? clock(hour, minute, true) : clockWithMeridiem(hour, minute, half || letter);
  const endTime = clockWithMeridiem(endHour, endMinute, endHalf || endLetter);
  return start && endTime && { ...start, endTime };
}

const timeRange = longest(
  phrase(
    `(?:from |between )?(?=[^-–~]{1,9}(?:[-–~]|to|till?|until|and) ?[\\d:.]{1,5} ?[ap]\\.?m|\\d\\d?(?::\\d\\d| ?[ap]m))${RANGE_SIDE} ?(?:[-–~]|to|till?|until|(?<=between.{2,12})and) ?${RANGE_SIDE}`,
    range,
  ),
  // Bare numbers are hours only after a day: "wed 4-5", but "pages 4-5".
  phrase(
    `(?:from |at |between )?${RANGE_SIDE} ?(?:[-–~]|to|(?<=between.{2,12})and) ?${RANGE_SIDE}(?<!(?<![:.\\d])(?:1[3-9]|[2-9]\\d))${CLAUSE_END}`,
    (groups) => needing("preceded", range(groups)),
  ),
);

const timeOfDay = longest(
  phrase(`(${HOUR})(?:[:.]?(\\d\\d))? ?([ap])(?:m|\\.m\\.?)`, (groups) => clockWithMeridiem(...groups)),
  timeRange,
  // An odd minute is more often a verse or a ratio: "John 3:16".
  phrase("(\\d\\d?):(\\d\\d)", ([hour, minute]) =>
    needing(Number(minute) % 5 ? "adjacent" : "end", clock(hour, minute)),
  ),
  // These are prices and room numbers too, so they count only after a day or "at".
  phrase(`(\\d\\d?)(?:[:.h]([0-5][05])([ap])?|([ap]))${CLAUSE_END}`, ([hour, minute, half, letter]) =>
    needing("preceded", clockWithMeridiem(hour, minute, half || letter)),
  ),
  phrase("(0\\d)([0-5]\\d)", ([hour, minute]) => needing("preceded", clock(hour, minute))),
  phrase(`half (${HOUR})`, ([hour]) => needing("adjacent", clock(hour, "30"))),
  phrase(`(${HOUR}) o['’]?clock`, ([hour]) => atEnd(clock(hour))),
  phrase(`(?:a )?(${Object.keys(MINUTE_WORDS).join("|")}) (?:past|(to)) (${HOUR})`, ([word = "", to, hour]) => {
    const [time, offset] = [clock(hour)?.time, (MINUTE_WORDS[word] ?? 0) * (to ? -1 : 1)];
    // "Ten to five" may be a range.
    if (!time?.minutes || (to && word !== "quarter")) return;
    return atEnd({ time: { ...time, minutes: time.minutes + offset } });
  }),
  phrase("(?:12 )?(?:noon|midday|(midnight))", ([midnight]) =>
    atEnd({ time: { minutes: midnight ? 1440 : 720, exact: true } }),
  ),
);

/** After "on" or "at", words that needed an adjacent phrase need only end their clause. */
const afterPreposition = (slots: Slots): Slots => ({ ...slots, needs: slots.needs && "end" });

/** Not the "by" of "drop by". */
const BY = "(?<!(?:stop|drop|swing|pop|come) )by";

const END_OF_DAY = "(?:by |before )?(?:eod|cob|end of (?:the )?day)";

const day = longest(
  sequence([END_OF_DAY, englishDay]),
  sequence(["(?:by|due)?", englishDay, END_OF_DAY]),
  phrase(`(?=b)${END_OF_DAY}`, (_, { today }) => ({ day: today })),
  englishDay,
  sequence([`(?:due )?(?:on(?! to| tmr)|${BY})|due:?`, englishDay], afterPreposition),
  sequence(["later(?= today| tonight| this)|some ?time|any ?time", englishDay]),
);

const time = longest(
  timeOfDay,
  sequence([`(?:due )?(?:at|${BY})(?: around| about)?|around|before|due|[@~]`, timeOfDay], afterPreposition),
  phrase(`(?:at|@) ?(${HOUR})(?:\\.([0-5][05]))?(?:ish)?${NO_STREET}`, ([hour, minute]) =>
    minute || (numberOf(hour) >= 1 && numberOf(hour) <= 12) ? atEnd(clock(hour, minute)) : undefined,
  ),
);

export const englishDates = longest(
  day,
  time,
  sequence([longest(day, time), "sharp|-?ish|at the latest"]),
  phrase(`(${HOUR})(?= in the (?:${PART})| tonight)`, ([hour]) => clock(hour)),
  phrase(`(?<=(?:tomorrow|tmrw?|today|tonight|${PART}) )([1-9]|1[0-2])${CLAUSE_END}`, ([hour]) =>
    needing("preceded", clock(hour)),
  ),
  phrase(`(in the |at )?(${PART})`, ([led, part]) => ({ ...partOf(part), needs: led ? "adjacent" : "preceded" })),
  phrase("first thing(?: in the morning)?", { part: "morning", needs: "adjacent" }),
  phrase(`(?:am|morn)${CLAUSE_END}`, { part: "morning", needs: "preceded" }),
  phrase(`(?:pm|aft|arvo)${CLAUSE_END}`, { part: "afternoon", needs: "preceded" }),
  phrase(`eve${CLAUSE_END}`, { part: "evening", needs: "preceded" }),
  phrase(`in (${AMOUNT}|\\d\\.5) ?(?:(hours?|hrs?|h)|minutes?|mins?)`, ([count = "", hours], line) =>
    atEnd(minutesFromNow(line, (Number(count) || numberOf(count)) * (hours ? 60 : 1))),
  ),
  phrase("in (?:half an hour|(an hour and a half))", ([more], line) => atEnd(minutesFromNow(line, more ? 90 : 30))),
);
