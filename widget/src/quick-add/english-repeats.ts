/** Repeats in English. */
import { findAll, longest, needing, phrase, sequence } from "./combinators";
import { englishDay } from "./english-dates";
import {
  DATE,
  durationOf,
  FULL_WEEKDAY,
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
import { asRepeat, onDates, onWeekdays, onYearDay, untilDay, WEEKEND, WORKDAYS, weekdayRange } from "./rrule";

const AND = "(?:,? (?:and|&) | ?[,/&] ?| )";
const listOf = (item: string) => `((?:${item})(?:${AND}(?:${item})){0,6})`;
const onNamedDays = ([list = ""]: string[]) => onWeekdays(findAll(list, WEEKDAY).map(weekdayNamed));

const ruleDays = longest(
  phrase(listOf(`(?:${WEEKDAY})s?`), onNamedDays),
  phrase(`(${WEEKDAY})(?: ?[-–] ?| (?:to|through|thru) )(${WEEKDAY})`, ([first, last]) =>
    onWeekdays(weekdayRange(weekdayNamed(first), weekdayNamed(last))),
  ),
  phrase("(?:week|work|working|business) ?days?", onWeekdays(WORKDAYS)),
  phrase("weekends?", onWeekdays(WEEKEND)),
  phrase(`(?:the )?(${ORDINAL}|last) (${WEEKDAY})(?: (?:of|in) (${MONTH}))?`, ([nth, name, month]) => {
    const days = { nth: numberOf(nth), weekdays: [weekdayNamed(name)] };
    if (!days.nth || days.nth > 5) return;
    return { byRule: month ? { ...days, unit: "year", month: monthOf(month) } : { ...days, unit: "month" } };
  }),
  phrase(listOf(`(?:the )?(?:\\d\\d?(?:st|nd|rd|th)|(?:first|last)(?: day|(?= of )))`), ([list = ""]) =>
    needing("end", onDates(findAll(list, "\\d+|first|last").map(numberOf))),
  ),
  phrase(`(${MONTH})\\.? (${DATE})`, ([month, date]) => onYearDay(monthOf(month), numberOf(date))),
  phrase(`(?:the )?(${DATE}) (?:of )?(${MONTH})`, ([date, month]) => onYearDay(monthOf(month), numberOf(date))),
);

const every = phrase("(?:every|each)(?: ?(!))?", ([mark]) => (mark ? { fromCompletion: true } : {}));

const ADVERBS: Record<string, string> = {
  daily: "day",
  everyday: "day",
  weekly: "week",
  biweekly: "fortnight",
  fortnightly: "fortnight",
  monthly: "month",
  quarterly: "quarter",
  yearly: "year",
  annually: "year",
};

const interval = longest(
  sequence([
    every,
    phrase(
      `(?:(${NUMBER}|other|second|third|[1-9](?:nd|rd|th)) )?(?:(${UNIT})s?|(${PART}))`,
      ([count, unit, part]) => ({ every: durationOf(count, unit || "day"), ...partOf(part) }),
    ),
  ]),
  phrase(`(${Object.keys(ADVERBS).join("|")})|once (?:a|per) (${UNIT})`, ([adverb = "", unit]) => ({
    every: durationOf("1", ADVERBS[adverb] ?? unit),
    needs: "end",
  })),
);

const COMPLETION = "(?:after|from) (?:(?:last |each )?completion|completing|(?:it['’]s |it is )?(?:completed|done))";

export const englishRepeats = longest(
  interval,
  sequence([interval, ",? ?(?:on)?", ruleDays], (slots) => asRepeat({ ...slots, needs: undefined })),
  // "Every second Tuesday" is fortnightly to some and monthly to others.
  sequence([every, `(?!(?:second|2nd) (?:${WEEKDAY})\\b(?! of| in))`, ruleDays], asRepeat),
  sequence([every, ruleDays, "of (?:the|each|every) month"], asRepeat),
  sequence([longest(sequence([every, "other|alternate"]), phrase("(?:on )?alternat(?:e|ing)")), ruleDays], (slots) =>
    asRepeat({ ...slots, every: durationOf("2", "week") }),
  ),
  // Without a time, "mon-fri" is one stretch of days.
  phrase("(every day,? |daily,? )?(?:mon(?:day)?(?: ?[-–] ?| (?:to|through|thru) )fri(?:day)?|m-f)", ([daily]) =>
    asRepeat({ ...onWeekdays(WORKDAYS), needs: daily ? undefined : "adjacent" }),
  ),
  sequence([every, phrase(`(${NUMBER})`, ([count]) => ({ every: durationOf(count, "week") })), ruleDays], asRepeat),
  sequence(["(?:on)?", ruleDays, "(?:of)?", interval], (slots) => asRepeat({ ...slots, needs: undefined })),
  sequence(
    ["(?:on)?", longest(phrase(listOf(`${FULL_WEEKDAY}s`), onNamedDays), phrase("weekdays", onWeekdays(WORKDAYS)))],
    (slots) => asRepeat({ ...slots, needs: "end" }),
  ),
  phrase("on weekends", asRepeat({ ...onWeekdays(WEEKEND), needs: "end" })),
  phrase(`(${NUMBER}|a) (${UNIT})s? ${COMPLETION}`, ([count, unit]) => ({
    every: durationOf(count, unit),
    fromCompletion: true,
  })),
  phrase(COMPLETION, { fromCompletion: true, needs: "repeat" }),
  sequence(["(?:starting|beginning|starts)(?: on| from)?|from", englishDay], (day) => ({ ...day, needs: "repeat" })),
  sequence(["until|till?|through|ending(?: on)?", englishDay], untilDay),
  phrase(`for (${NUMBER}|a) (${UNIT})s?`, ([count, unit]) => ({
    ending: { after: durationOf(count, unit) },
    needs: "preceded",
  })),
  phrase(`(?:for )?(${NUMBER}) times`, ([count]) => ({ ending: { times: numberOf(count) }, needs: "preceded" })),
);
