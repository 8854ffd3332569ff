/** Days and times in Chinese. With no spaces to go by, each pattern names the longer words that it is not part of. */
import { addDays } from "../model/dates";
import {
  durationOf,
  NUMBER,
  NUMBERED,
  numberOf,
  PART,
  partOf,
  UNIT,
  WEEK,
  WEEKDAY,
  weekdayNamed,
} from "./chinese-lexicon";
import { longest, needing, phrase, sequence } from "./combinators";
import {
  addDuration,
  endOfMonth,
  inMonth,
  inThisWeek,
  inWeek,
  isDate,
  minutesFromNow,
  nextDate,
  onItsWeekday,
  restOfWeek,
  weekdayAfter,
} from "./date-math";
import type { Line, Slots } from "./types";

const DAYS_AHEAD = ["今", "明", "后", "大后"];
/** Not the end of 一下 or 线下. */
const NEXT = "(?<![一线以])(下下?)";
/** 周六日 and 周二、四 name several days. */
const NO_MORE_DAYS = `(?![、和/]?(?!\\d)${WEEKDAY}(?!十?[一二]?[点:时个]))`;
/** 三点建议 counts things. */
const COUNTED =
  "(?!建议|意见|要求|想法|原因|问题|内容|注意|说明|心得|体会|看法|共识|水|儿|点|式|一线|[零一二三四五六七八九](?![十刻分起]))";

const calendarDate = phrase(
  `(?:(\\d{4}|今|明) ?年 ?)?(${NUMBER}) ?月 ?(?:(${NUMBER}) ?[日号]|(\\d\\d?)(?![\\d个份次元块天点])|(底))`,
  ([year, month, date, bareDate, last], { today }) => {
    const inYear = year ? Number(year) || Number(today.slice(0, 4)) + DAYS_AHEAD.indexOf(year) : undefined;
    if (last) return endOfMonth(today, numberOf(month), inYear);
    return nextDate(today, numberOf(date || bareDate), numberOf(month), inYear);
  },
);

const daysAhead = ([word = "", part]: string[], { today }: Line) => ({
  day: addDays(today, DAYS_AHEAD.indexOf(word)),
  ...partOf(part),
});

export const chineseDay = longest(
  phrase("(今|明|大?后)天(?!性)", daysAhead),
  phrase("(今|明)日(?!头条|之|方舟|说法)", (groups, line) => needing("end", daysAhead(groups, line))),
  phrase("(今|明)(早|晚)(?:上(?![班课]))?", daysAhead),
  phrase(`(这个?|本)?${WEEK}(${WEEKDAY})${NO_MORE_DAYS}`, ([thisWeek, name], { today }) =>
    thisWeek ? inThisWeek(today, weekdayNamed(name)) : { day: weekdayAfter(today, weekdayNamed(name)) },
  ),
  phrase(
    `${NEXT}个?${WEEK}(?:${WEEK}?(${WEEKDAY}|末))?(?![报刊期边围年])${NO_MORE_DAYS}`,
    ([next = "", name], { today }) => ({
      day: inWeek(today, next.length, name === "末" ? 5 : weekdayNamed(name)),
    }),
  ),
  phrase("(?:这个?|本)?周末", (_, { today }) => ({ day: restOfWeek(today, 5) })),
  phrase(`(?:${NEXT}个?|这个?|本)月(?: ?(${NUMBER}) ?[日号]|月?([底末]))`, ([next = "", date, last], { today }) =>
    last || isDate(numberOf(date)) ? { day: inMonth(today, next.length, last ? -1 : numberOf(date)) } : undefined,
  ),
  phrase(`${NEXT}个?月初?(?![饼报度])`, ([next = ""], { today }) => ({ day: inMonth(today, next.length, 1) })),
  phrase("月[底末]", (_, { today }) => ({ day: inMonth(today, 0, -1) })),
  phrase("今?年底", (_, { today }) => ({ day: `${today.slice(0, 4)}-12-31` })),
  phrase(`(${NUMBER}|半(?=个月|年)) ?(${UNIT})[以之]?后`, ([count, unit], { today }) => ({
    day: addDuration(today, durationOf(count, unit)),
  })),
  // In the middle of a sentence 5号 is as likely to be a size or a model.
  phrase(`(?<=[\\u4e00-\\u9fff])(?<![月第我得在要])(${NUMBER}) ?号(?!之?前|${PART})${NUMBERED}`, ([date], { today }) =>
    needing("end", nextDate(today, numberOf(date))),
  ),
  phrase(`(?<![月第])(${NUMBER}) ?号${NUMBERED}`, ([date], { today }) => nextDate(today, numberOf(date))),
  calendarDate,
  sequence(
    [
      calendarDate,
      phrase(`(\\()?${WEEK}(${WEEKDAY})(?:(?<=\\(.{2,3})\\))?`, ([, name]) => ({ weekday: weekdayNamed(name) })),
    ],
    onItsWeekday,
  ),
);

const MINUTES = `(?:(半)|([一三13])刻|整|钟| ?(零?(?:${NUMBER})) ?分|([0-5]\\d|[二三四五]?十五?|零五)(?![个人位名]))?`;

function clock([part, hour = "", half, quarters, minute, bareMinute]: string[]): Slots | undefined {
  const [hours, digits] = [numberOf(hour), minute || bareMinute];
  const minutes = half ? 30 : quarters ? numberOf(quarters) * 15 : digits ? numberOf(digits.replace("零", "")) : 0;
  if (hours * 60 + minutes > 1440 || minutes > 59) return;
  // 一点 alone is "a little".
  const needs = hour === "一" && !part && !minutes ? "adjacent" : undefined;
  return { time: { minutes: hours * 60 + minutes, exact: hours > 12 || /^[0零]/.test(hour) }, ...partOf(part), needs };
}

/** Six groups, as `clock` takes them. */
const clockSource = (unit: string) => `(?:(${PART}|[早晚]) ?)?(${NUMBER})(?:[点时]|:(?=\\d\\d))${unit}${MINUTES}`;

const timeRange = phrase(`从?${clockSource("?")} ?[到至~–—-] ?${clockSource("")}`, (groups) => {
  const [start, endTime] = [clock(groups), clock(groups.slice(6))];
  if (!start?.time || !endTime?.time) return;
  const exact = start.time.exact || (endTime.time.exact && !start.part);
  return { ...start, time: { ...start.time, exact }, endTime, needs: undefined };
});

const timeOfDay = longest(
  // In the middle of a sentence a bare 两点 is as likely to be "two points".
  phrase("(?<=[\\u4e00-\\u9fff])(?<![我得在要第])([二两三四五六七八九十])点", ([hour = ""]) =>
    needing("end", clock(["", hour])),
  ),
  phrase(`(?:(${PART}|[早晚](?!一点)) ?)?(?<!第)(${NUMBER}|零) ?点${COUNTED}${MINUTES}`, clock),
  phrase(`(${PART}|[早晚]) ?(${NUMBER})(?:时|:(?=\\d\\d))${MINUTES}`, clock),
  phrase(`()(${NUMBER})时(?![间候代尚段差期])${MINUTES}`, (groups) => needing("preceded", clock(groups))),
  timeRange,
  phrase("(?<![今明每])([早晚])(?![饭餐点班课会安宴自高报操茶市起睡到退些一教])", ([part]) => ({
    ...partOf(part),
    needs: "preceded",
  })),
  phrase(`(${PART})`, ([part]) => ({ ...partOf(part), needs: "adjacent" })),
  phrase(`(?:(${NUMBER}) ?个?(半)?|半个?) ?(?:小时|钟头)[以之]?后`, ([count, half], line) =>
    minutesFromNow(line, count ? numberOf(count) * 60 + (half ? 30 : 0) : 30),
  ),
  phrase(`(${NUMBER}) ?分钟[以之]?后`, ([count], line) => minutesFromNow(line, numberOf(count))),
);

const dayOrTime = longest(chineseDay, timeOfDay);

export const chineseDates = longest(
  dayOrTime,
  sequence(["(?:在|最[晚迟])?", dayOrTime, "[之以]?前(?![往台端去来后])|左右|前后"]),
  sequence(["(?<![现正定约放排改设])在|最[晚迟]", dayOrTime]),
  sequence(["的", timeOfDay], (slots) => needing("preceded", slots)),
);
