/** Chinese numbers and names: the pattern of each, and its value. Traditional forms are read as simplified ones. */
import type { DayPart, Span, Unit } from "./reading";

const TRADITIONAL = "週禮後點個兩號這時鐘從開為間來現暫數雙頭結內們鍾";
const SIMPLIFIED = "周礼后点个两号这时钟从开为间来现暂数双头结内们钟";
export const simplified = (character: string) => SIMPLIFIED[TRADITIONAL.indexOf(character)] ?? character;

const DIGITS = "零一二三四五六七八九";
export const NUMBER = "\\d{1,3}|[一二三四五六七八九]?十[一二三四五六七八九]?|[一二两三四五六七八九]";
export const WEEK = "(?:周|星期|礼拜)";
export const UNIT = `天|日|个? ?${WEEK}|个? ?月|个?季度|年`;
/** Not the first character of 一起, 一次, 日报 or 天气. */
export const WEEKDAY =
  "(?:一(?![次起定下些直]|[个份篇本])|[二三四五六](?!次)|日(?![程记志常]|报(?![名到销]))|天(?![气天])|[1-7](?![\\d点:次]))";

export function numberOf(word = ""): number {
  if (/^\d/.test(word)) return Number(word);
  const digit = (character = "") => DIGITS.indexOf(character.replace(/[两双]/, "二"));
  const [tens, ones] = word.split("十");
  return ones === undefined ? digit(word || "一") : digit(tens || "一") * 10 + digit(ones || "零");
}

export const weekdayNamed = (word = "") => (/[日天]/.test(word) ? 6 : numberOf(word) - 1);

const UNITS: [RegExp, Unit, number][] = [
  [/[天日]/, "day", 1],
  [/月/, "month", 1],
  [/季/, "month", 3],
  [/年/, "year", 1],
];

export function spanOf(number?: string, word = ""): Span {
  const [, unit, times] = UNITS.find(([pattern]) => pattern.test(word)) ?? [word, "week", 1];
  return number === "半" ? half(unit) : { count: numberOf(number) * times, unit };
}

const half = (unit: Unit): Span => (unit === "year" ? { count: 6, unit: "month" } : { count: 15, unit: "day" });

const PARTS: [string, DayPart][] = [
  ["凌晨|半夜", "small hours"],
  ["早上|早晨|清晨|一早|上午|早", "morning"],
  ["中午", "noon"],
  ["下午", "afternoon"],
  ["傍晚", "evening"],
  ["晚上|夜里|晚间|晚", "night"],
];

/** 早 and 晚 alone are parts of other words, so the tables name them where they fit. */
export const PART = "凌晨|半夜|早上|早晨|清晨|一早|上午|中午|下午(?!茶)|傍晚|晚上|夜里|晚间";

export function partOf(word = "") {
  const part = PARTS.find(([words]) => words.split("|").includes(word))?.[1];
  return part ? { part } : {};
}
