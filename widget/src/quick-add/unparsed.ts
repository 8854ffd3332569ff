/** Finds date-like words that no grammar parsed. Half of a date is a wrong date, so beside them nothing is taken. */
import * as chinese from "./chinese-lexicon";
import { CLAUSE_END, MONTH, NUMBER, UNIT, WEEKDAY } from "./english-lexicon";
import type { Slots, Token } from "./types";

const WINDOW = 32;
const NUMERAL = "[\\d零一二两三四五六七八九十几]";
/** A whole English word, or Chinese anywhere. */
const either = (english: string[], han: string[]) =>
  `(?:(?<![a-z\\d$£€¥]|\\d\\.)(?:${english.join("|")})(?![a-z\\d])|${han.join("|")})`;

const DAY = either(
  [
    `(?:${WEEKDAY})s?|mwf|tth|m-f|week(?:end|day|night)s?|(?:to|yester)day|tonight|tomm?or\\w*|tomoz?|tmr?w?|2(?:mor|nit|nig|day)\\w*`,
    `(?:${MONTH})\\.? ?\\d+|\\d+ ?(?:${MONTH})|(?:in|of|mid|early|late|next|this)[ -](?:${MONTH})`,
    "(?:jan|febr)uary|feb|july|sept?|oct|nov|dec|(?:septem|octo|novem|decem)ber",
    "\\d\\d?(?:st|nd|rd|th)(?! (?:floor|grade|birthday|bday|anniversary|street|st|ave))|\\d+/\\d+|\\d+[-.]\\d+[-.]\\d+",
    `(?:next|last|this|that|every|other|following|an?|per|${NUMBER}) (?:(?:business|working) )?(?:${UNIT})s?`,
    "(?:bi-?|semi-?)?(?:dai|night|week|month|year|hour)ly|every (?:\\w+ )?(?:hour|hr|min|minute)s?|eo[wmqy]",
    // Misspelt days.
    "(?:mo|tu|te|we|th|fr|fi|sa|su)[a-z]{1,6}(?:day|dya)s?|[a-z]{3,6}[sr]dy|t[om]{1,3}r+o?w|tod[ay]|tdy|toni[gh]{1,2}t?|wknd|nxt",
    "christmas|xmas|easter|thanksgiving|halloween|new year['’]?s?|nye|valentine['’]?s?|payday|half term",
    "(?:boxing|labou?r|memorial|mlk|mother['’]?s|father['’]?s) day|bank holiday",
  ],
  [
    `${chinese.WEEK}[一二三四五六日天末1-7]+|[今明后昨][天日晚早年儿]|[前名]天|[上下本这每隔]个?(?:${chinese.WEEK}|月)`,
    `${NUMERAL}{1,3} ?(?:月份?|日|号${chinese.NUMBERED})|[月年][初中底末]|[上中下]旬|工作日|[农阴]历|[正腊]月|初${NUMERAL}`,
    "(?:春|[情元清端中国圣劳母父儿教][人宵明午秋庆诞动亲童师])节|除夕|元旦|小年|大年|过年|[年节][前后]|国庆|中秋|平安夜",
  ],
);
const TIME = either(
  [
    "\\d\\d?[:.h]\\d\\d(?: ?[ap]m)?|[\\d:.]+ ?(?:[ap]\\.?m|ish|o['’]?clock)|half \\d\\d?|noon|midnight|eod|cob|end of (?:the )?day",
    `(?:once|twice|(?:${NUMBER}) ?(?:x|times))`,
  ],
  [
    `${NUMERAL}{1,3} ?[点时](?:半|${NUMERAL}+分?)?(?!建议|意见)|[上中下]午(?!茶)|晚上|早上|凌晨|(?:北京|美东|美西|当地)时间`,
  ],
);
const ZONE = "utc|gmt|bst|ces?t|[ecmp][sd]?t|ist|jst|ae[sd]t|eastern|pacific|(?:uk|us|my|your|their|local) time";
const LINK =
  "(?:[-–—~/&+,、()到至或和的 ]|或者|\\b(?:to|or|and|on|of|at|in|the|by|from|after|before|until|till?|thru|through)\\b){0,8}";

/** These change what the date after them means, and would dangle without it. */
const QUALIFIER = "of|w/[bce]|wc|commencing|beginning|effective|approx|around|circa|within|during|b4|til|thru|through";

const BEFORE = new RegExp(
  `(?:(?:${DAY}|${TIME})(?: eve)?${LINK}|\\b(?:next|ev(?:ery|ry|ey|rey)|each|other|alternate|following|first|second|third|fourth|half|quarter|past|mid|20\\d\\d|[0-2]\\d[0-5][05]|${QUALIFIER})[ -]|[这本隔从]个?)$`,
);
const AFTER = new RegExp(
  `^(?:${LINK}(?:${DAY}|${TIME}|\\d{1,4}(?:h|[ap])?${CLAUSE_END})| \\(?(?:${ZONE}|week|fortnight|past|to (?:${NUMBER})${CLAUSE_END}|fifteen|twenty|thirty|forty|fifty|after next|onwards?|or so)\\b|` +
    `[以之]?[后内](?![端台勤门续容科衣存部])|之间|的?(?:第|最后|倒数)${NUMERAL}+个?(?:天|工作日|${chinese.WEEK})|多(?![喝吃买带穿看做])|[初中]旬?$|起(?![床飞草诉来])|${NUMERAL}+[次遍顿])`,
);
/** The first number of a range or a choice: "8 - 12 March", "3 or 4pm". */
const NUMBER_BEFORE = new RegExp(`${NUMERAL} ?(?:[-–~/&、到至或和]|to|or|and) ?$`);
const STARTS_WITH_NUMBER = new RegExp(`^${NUMERAL}`);
/** A start, an end or an exception that a repeat would ignore. */
const LIMIT = new RegExp(
  either(
    [
      `except|excluding|apart from|but not|until|till?|starting|(?:for|during|from|thru|through) (?:the )?(?:next|rest|${MONTH})`,
    ],
    ["除了|除外|直到|为止|截[止至]", `[从到至]${DAY}`],
  ),
);
const ANY_DAY = new RegExp(DAY);

/** `rest` is the normalized line with all that is accounted for masked. */
export function hasUnparsedDate(phrases: Token[], { day, every, byRule }: Slots, rest: string, normalized: string) {
  // Without a day of its own a time falls on today, though the line may name another: "Sunday roast at 1pm".
  if (!day && !byRule && every?.unit !== "day" && ANY_DAY.test(rest)) return true;
  if (every && LIMIT.test(rest)) return true;
  return phrases.some(({ start, end }) => {
    const before = rest.slice(Math.max(0, start - WINDOW), start);
    const continuesNumber = STARTS_WITH_NUMBER.test(normalized.slice(start, end)) && NUMBER_BEFORE.test(before);
    return continuesNumber || BEFORE.test(before) || AFTER.test(rest.slice(end, end + WINDOW));
  });
}
