/** Repeats in English. */
import { isDate } from "./calendar";
import { englishDay } from "./english-dates";
import {
  DATE,
  FULL_WEEKDAY,
  MONTH,
  monthOf,
  NUMBER,
  numberOf,
  ORDINAL,
  PART,
  partOf,
  spanOf,
  UNIT,
  WEEKDAY,
  weekdayNamed,
} from "./english-words";
import { longest, phrase, sequence } from "./matching";
import type { Reading } from "./reading";
import { onDates, onWeekdays, repeating, WEEKEND, WORKDAYS, weekdayRange } from "./repeating";

const AND = "(?:,? (?:and|&) | ?[,/&] ?| )";
const listOf = (item: string) => `((?:${item})(?:${AND}(?:${item})){0,6})`;
const wordsIn = (list: string, word: string) => list.match(new RegExp(word, "g")) ?? [];
const onNamedDays = ([list = ""]: string[]) => onWeekdays(wordsIn(list, WEEKDAY).map(weekdayNamed));
const onYearDay = (month: number, date: number): Reading | undefined =>
  isDate(date, month) ? { picks: { unit: "year", month, monthDays: [date] } } : undefined;

const pickedDays = longest(
  phrase(listOf(`(?:${WEEKDAY})s?`), onNamedDays),
  phrase(`(${WEEKDAY})(?: ?[-–] ?| (?:to|through|thru) )(${WEEKDAY})`, ([first, last]) =>
    onWeekdays(weekdayRange(weekdayNamed(first), weekdayNamed(last))),
  ),
  phrase("(?:week|work|working|business) ?days?", onWeekdays(WORKDAYS)),
  phrase("weekends?", onWeekdays(WEEKEND)),
  phrase(`(?:the )?(${ORDINAL}|last) (${WEEKDAY})(?: (?:of|in) (${MONTH}))?`, ([nth, name, month]) => {
    const days = { nth: numberOf(nth), weekdays: [weekdayNamed(name)] };
    if (!days.nth || days.nth > 5) return;
    return { picks: month ? { ...days, unit: "year", month: monthOf(month) } : { ...days, unit: "month" } };
  }),
  phrase(listOf(`(?:the )?(?:\\d\\d?(?:st|nd|rd|th)|(?:first|last)(?: day|(?= of )))`), ([list = ""]) => {
    const picks = onDates(wordsIn(list, "\\d+|first|last").map(numberOf));
    return picks && { ...picks, needs: "end" };
  }),
  phrase(`(${MONTH})\\.? (${DATE})`, ([month, date]) => onYearDay(monthOf(month), numberOf(date))),
  phrase(`(?:the )?(${DATE}) (?:of )?(${MONTH})`, ([date, month]) => onYearDay(monthOf(month), numberOf(date))),
);

const every = phrase("(?:every|each)(?: ?(!))?", ([mark]) => (mark ? { fromCompletion: true } : {}));

const ADVERBS: Record<string, [string, string]> = {
  daily: ["1", "day"],
  everyday: ["1", "day"],
  weekly: ["1", "week"],
  biweekly: ["2", "week"],
  fortnightly: ["2", "week"],
  monthly: ["1", "month"],
  quarterly: ["3", "month"],
  yearly: ["1", "year"],
  annually: ["1", "year"],
};

const interval = longest(
  sequence([
    every,
    phrase(
      `(?:(${NUMBER}|other|second|third|[1-9](?:nd|rd|th)) )?(?:(${UNIT})s?|(${PART}))`,
      ([count, unit, part]) => ({
        every: spanOf(count, unit || "day"),
        ...partOf(part),
      }),
    ),
  ]),
  phrase(`(${Object.keys(ADVERBS).join("|")})`, ([word = ""]) => ({
    every: spanOf(...(ADVERBS[word] ?? [])),
    needs: "end",
  })),
  phrase(`once (?:a|per) (${UNIT})`, ([unit]) => ({ every: spanOf("1", unit), needs: "end" })),
);

const COMPLETION = "(?:after|from) (?:(?:last |each )?completion|completing|(?:it['’]s |it is )?(?:completed|done))";

export const englishRepeats = longest(
  interval,
  sequence([interval, ",? ?on", pickedDays], (reading) => repeating({ ...reading, needs: undefined })),
  sequence([every, pickedDays], repeating),
  sequence([every, pickedDays, "of (?:the|each|every) month"], repeating),
  sequence([every, phrase("other", { every: spanOf("2", "week") }), pickedDays], repeating),
  sequence([every, phrase(`(${NUMBER})`, ([count]) => ({ every: spanOf(count, "week") })), pickedDays], repeating),
  sequence(["(?:on)?", pickedDays, "(?:of)?", interval], (reading) => repeating({ ...reading, needs: undefined })),
  sequence(
    ["(?:on)?", longest(phrase(listOf(`${FULL_WEEKDAY}s`), onNamedDays), phrase("weekdays", onWeekdays(WORKDAYS)))],
    (reading) => repeating({ ...reading, needs: "end" }),
  ),
  phrase("on weekends", repeating({ ...onWeekdays(WEEKEND), needs: "end" })),
  phrase(`(${NUMBER}|a) (${UNIT})s? ${COMPLETION}`, ([count, unit]) => ({
    every: spanOf(count, unit),
    fromCompletion: true,
  })),
  phrase(COMPLETION, { fromCompletion: true, needs: "repeat" }),
  sequence(["(?:starting|beginning|starts)(?: on| from)?|from", englishDay], (day) => ({ ...day, needs: "repeat" })),
  sequence(["until|till?|through|ending(?: on)?", englishDay], ({ day }) =>
    day ? { ending: { until: day }, needs: "repeat" } : undefined,
  ),
  phrase(`for (${NUMBER}|a) (${UNIT})s?`, ([count, unit]) => ({
    ending: { after: spanOf(count, unit) },
    needs: "lead",
  })),
  phrase(`(?:for )?(${NUMBER}) times`, ([count]) => ({ ending: { times: numberOf(count) }, needs: "lead" })),
);
