/** Chinese numbers and names: the pattern of each, and its value. Traditional forms are read as simplified ones. */
import type { DayPart, Duration, Unit } from "./types";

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

/** 5号电池 and 3号线 number things. */
export const NUMBERED =
  "(?!线|楼|门|电池|机|床|房|店|院|馆|厅|位|球|车|桌|口|窗口|出口|会议室|文件|选手|公路|字|码|航站|站台|仓|柜)";

export function numberOf(word = ""): number {
  if (/^\d/.test(word)) return Number(word);
  const digit = (character = "") => DIGITS.indexOf(character.replace(/[两双]/, "二"));
  const [tens, ones] = word.split("十");
  return ones === undefined ? digit(word || "一") : digit(tens || "一") * 10 + digit(ones || "零");
}

export const weekdayNamed = (word = "") => (/[日天]/.test(word) ? 6 : numberOf(word) - 1);

const UNITS: Record<string, Unit> = { 天: "day", 日: "day", 月: "month", 度: "month", 年: "year" };

export function durationOf(number?: string, word = ""): Duration {
  const unit = UNITS[word.slice(-1)] ?? "week";
  if (number === "半") return unit === "year" ? { count: 6, unit: "month" } : { count: 15, unit: "day" };
  return { count: numberOf(number) * (word.endsWith("季度") ? 3 : 1), unit };
}

const PARTS: Record<DayPart, string> = {
  "early morning": "凌晨",
  morning: "早上|早晨|清晨|一早|上午",
  noon: "中午",
  afternoon: "下午(?!茶)",
  evening: "傍晚",
  night: "晚上|夜里|晚间|半夜(?= ?[\\d一两二三十])",
};
/** 早 and 晚 alone are parts of other words, so the grammars name them where they fit. */
export const PART = Object.values(PARTS).join("|");

export function partOf(word = "") {
  const part = (Object.keys(PARTS) as DayPart[]).find((name) => word && `|${PARTS[name]}`.includes(`|${word}`));
  return part ? { part } : {};
}
