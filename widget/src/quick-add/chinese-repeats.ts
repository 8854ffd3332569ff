/** Repeats in Chinese. */
import { chineseDay } from "./chinese-dates";
import { durationOf, NUMBER, numberOf, partOf, UNIT, WEEK, WEEKDAY, weekdayNamed } from "./chinese-lexicon";
import { findAll, longest, phrase, sequence } from "./combinators";
import { asRepeat, onDates, onWeekdays, onYearDay, untilDay, WEEKEND, WORKDAYS, weekdayRange } from "./rrule";

const AND = "[、,和与及/]";

/** What follows 周: 一三五, 二和周四, 一到周五. In 一三点 the 三 is an hour. */
const weekdays = longest(
  phrase(`(${WEEKDAY}(?:${AND}?${WEEK}?${WEEKDAY}(?!十?[一二]?点)){0,6})`, ([list = ""]) =>
    onWeekdays(findAll(list, "[一二三四五六日天1-7]").map(weekdayNamed)),
  ),
  phrase(`(${WEEKDAY})[到至~-]${WEEK}?(${WEEKDAY})`, ([first, last]) =>
    onWeekdays(weekdayRange(weekdayNamed(first), weekdayNamed(last))),
  ),
  phrase("末", onWeekdays(WEEKEND)),
);

const ruleDays = longest(
  weekdays,
  sequence([WEEK, weekdays]),
  phrase(`((?:(?:${NUMBER})[日号]?${AND}){0,6}(?:${NUMBER})) ?[日号]`, ([list = ""]) =>
    onDates(findAll(list, NUMBER).map(numberOf)),
  ),
  phrase("最后一天|月?[底末]", onDates([-1])),
  phrase("第一天|月?初", onDates([1])),
  phrase(`(?:第([一二三四1-4])|最后一)个${WEEK}(${WEEKDAY})`, ([nth, name]) => ({
    byRule: { unit: "month", nth: nth ? numberOf(nth) : -1, weekdays: [weekdayNamed(name)] },
  })),
  phrase(`(${NUMBER}) ?月 ?(${NUMBER}) ?[日号]`, ([month, date]) => onYearDay(numberOf(month), numberOf(date))),
);

const interval = longest(
  phrase(
    `每(?!日(?:坚果|优鲜|邮报|一))(!)?(隔)? ?(${NUMBER}|双|半(?=个月|年))? ?(${UNIT})`,
    ([mark, gap, count, unit]) => {
      // 每隔一天 leaves one out, while 每隔三天 is commonly every third.
      const every = durationOf(gap && numberOf(count) === 1 ? "2" : count, unit);
      return every.count ? { every, ...(mark ? { fromCompletion: true } : {}) } : undefined;
    },
  ),
  phrase("隔周", { every: durationOf("2") }),
  phrase("每(早|晚)上?(?![班课])", ([part]) => ({ every: durationOf("1", "天"), ...partOf(part) })),
);

export const chineseRepeats = longest(
  interval,
  sequence([interval, "一次"]),
  sequence([interval, "的?", ruleDays], asRepeat),
  sequence([interval, phrase("[底末]", onDates([-1]))], asRepeat),
  sequence([`每逢${WEEK}`, weekdays], asRepeat),
  phrase("每个?工作日", asRepeat(onWeekdays(WORKDAYS))),
  phrase("工作日(每天)?", ([daily]) => asRepeat({ ...onWeekdays(WORKDAYS), needs: daily ? undefined : "adjacent" })),
  sequence([WEEK, weekdays, "的?每天"], asRepeat),
  // Without a time, 周一到周五 is one stretch of days.
  sequence([`${WEEK}(?=.[到至~-])`, weekdays], (days) => asRepeat({ ...days, needs: "adjacent" })),
  phrase(`完成后 ?(${NUMBER}) ?(${UNIT})(?:重复)?`, ([count, unit]) =>
    numberOf(count) ? { every: durationOf(count, unit), fromCompletion: true } : undefined,
  ),
  phrase("完成[之以]?后(?:重复)?", { fromCompletion: true, needs: "preceded" }),
  sequence(["从", chineseDay, "开始|起"]),
  sequence([chineseDay, "(?:开始|起)(?=,? ?每)"]),
  sequence(["直到|截止到?|到|至", chineseDay, "为止|结束|止"], untilDay),
  sequence(["直到", chineseDay], untilDay),
  phrase(`共(${NUMBER})次`, ([count]) =>
    numberOf(count) ? { ending: { times: numberOf(count) }, needs: "repeat" } : undefined,
  ),
);
