/** English numbers and names: the pattern of each, and its value. */
import type { DayPart, Duration, Unit } from "./types";

const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ORDINALS = "first second third fourth fifth".split(" ");
const TENS: Record<string, number> = { fifteen: 15, twenty: 20, thirty: 30, forty: 40, sixty: 60, ninety: 90 };
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "mon tue wed thu fri sat sun".split(" ");

export const NUMBER = `[1-9]\\d{0,2}|${[...Object.keys(TENS), ...NUMBERS].join("|")}`;
export const HOUR = `\\d\\d?|${NUMBERS.join("|")}`;
export const ORDINAL = `\\d\\d?(?:st|nd|rd|th)|${ORDINALS.join("|")}`;
export const DATE = `${ORDINAL}|\\d\\d?`;
export const UNIT = "day|week|wk|fortnight|month|quarter|year|yr";
export const PART = "morning|afternoon|evening|night";
export const FULL_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
export const WEEKDAY = `${FULL_WEEKDAY}|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun`;
/** What may follow a bare number that is an hour or a date, and not a count. */
export const CLAUSE_END = "(?=\\s*(?:$|[,;!?)#@+{\\0]|\\.(?!\\d)|(?:with|at|in|on|for|to|p[1-3])\\b|w/))";
export const MONTH =
  "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|" +
  "(?:nov|dec)(?:ember)?";

/** Of a number, an ordinal or a word for one. No word at all is 1, as in "every week". */
export function numberOf(word = ""): number {
  if (/^\d/.test(word)) return Number.parseInt(word, 10);
  if (word === "last") return -1;
  if (/other|couple|alternat/.test(word)) return 2;
  return TENS[word] ?? (NUMBERS.indexOf(word) + 1 || ORDINALS.indexOf(word) + 1 || 1);
}

export const monthOf = (word = "") => MONTHS.indexOf(word.slice(0, 3)) + 1;
export const weekdayNamed = (word = "") => WEEKDAYS.indexOf(word.slice(0, 3));
export const partOf = (word?: string) => (word ? { part: word as DayPart } : {});

const LONGER_UNITS: Record<string, [number, Unit]> = {
  wk: [1, "week"],
  yr: [1, "year"],
  fortnight: [2, "week"],
  quarter: [3, "month"],
};

export function durationOf(number?: string, word = ""): Duration {
  const [times, unit] = LONGER_UNITS[word] ?? [1, word as Unit];
  return { count: numberOf(number) * times, unit };
}
