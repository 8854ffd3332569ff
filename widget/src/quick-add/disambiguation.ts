/** Tells words that date a todo ("Dentist Friday") from words that are part of its title ("Black Friday deals"). */
import type { Line, Phrase } from "./types";

const WINDOW = 24;
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** After these a day is a thing spoken of, a named day, or a numbered part. */
const NOUN_CONTEXT = new RegExp(
  `(?:^|[^a-z'’])${anyOf(`
    the a an my our your their its every each last past some of about from since for to until till before after
    re than between and or not except excluding is was twice times i we he she they
    black good cyber easter palm ash shrove maundy holy super taco casual freaky giving usa psychology
    chapter page part step episode season size score rated? version room level verse psalm ratio
  `)} +$|(?:上个?|上上|每个?|年|黑色|关于|那个?|农历|到|至|除了|[定约放排改设]在|改[成为])$`,
);
/** Words that begin the next part of a sentence. */
const CLAUSE_BOUNDARY = new RegExp(
  `^ *(?:$|[,;.!?:)，。、–—#@+{(]|- |${anyOf(`
    at in on with w/ to for about re and or then before after from if so via by when because near over re: please
  `)}(?![a-z-]))`,
);
const VERBS = new RegExp(
  `^ +${anyOf(`
    ask book bring buy call cancel check clean collect cook do drop email finish fix get go make meet order pay phone
    pick put remind renew return ring see send start submit take text visit wash water write i we
  `)}\\b`,
);
/** 明天的会 is about tomorrow and not for it, and "every day except" is not every day. */
const MODIFIER_SUFFIX = /^(?:的|是|会更|之[星歌]|计划|,? *(?:except|excluding|but not|除了))/;
const HAS_PREPOSITION = /^(?:(?:on|at|by|due|in|before|from|between|every|each|starting|until)\b|每)/;
/** These may open a line, as in a diary, where "Sunday roast" and "1/2 inch pipe" may not. */
const CLOCK_OR_DATE = /^[^/]*\d[^/]*$/;
const HOMONYM = /^(?:(every|this|next) )?(?:sat|sun|wed)$/;
const ACRONYM = /^(?:SAT|SUN)$/;
/** 周 is also a surname, and these words take a person. */
const BEFORE_PERSON = /(?:[给跟和与向找问叫帮替]|联系|通知|告诉|回复)$/;
const BEFORE_WORK_TITLE = /\b(?:(?:re)?read|(?:re)?watch|borrow|rent|stream|play) $/;
const CAPITALISED = /^[A-Z][a-z]+(?: [A-Za-z]+){0,3}$/;

/** A phrase's words and their surroundings, which stop at the next token. */
type Context = Record<"words" | "before" | "after" | "typedWords" | "typedAfter", string>;

function endsClause({ words, before, after }: Context): boolean {
  if (CLAUSE_BOUNDARY.test(after) || (/\w$/.test(words) && /^ *[\u4e00-\u9fff]/.test(after))) return true;
  return !before.trim() && (HAS_PREPOSITION.test(words) || CLOCK_OR_DATE.test(words) || VERBS.test(after));
}

/** "Sat" as a verb or an exam, and "sun" before "hat". */
function isHomonym(context: Context): boolean {
  const match = HOMONYM.exec(context.words);
  if (!match) return false;
  const goesOn = !match[1] && context.before.trim() !== "" && /^ +(?!with |to )[a-z]/.test(context.after);
  return goesOn || !endsClause(context) || ACRONYM.test(context.typedWords);
}

/** Part of the name of a person, a book or a film. */
function isInName(context: Context): boolean {
  const { words, before, typedWords, typedAfter } = context;
  if (/^周.$/.test(words)) return BEFORE_PERSON.test(before);
  if (!before.trim() || !CAPITALISED.test(typedWords)) return false;
  if (BEFORE_WORK_TITLE.test(before) && / [A-Z]/.test(typedWords + typedAfter)) return true;
  return /^ [A-Z]/.test(typedAfter) && !endsClause(context);
}

/** `next` is where the following token starts. */
export function isScheduleInContext(
  { start, end, parts }: Phrase,
  { typed, normalized }: Line,
  next = Infinity,
): boolean {
  const horizon = Math.min(end + WINDOW, next);
  const context = {
    words: normalized.slice(start, end),
    before: normalized.slice(Math.max(0, start - WINDOW), start),
    after: normalized.slice(end, horizon),
    typedWords: typed.slice(start, end),
    typedAfter: typed.slice(end, horizon),
  };
  if (!HAS_PREPOSITION.test(context.words) && NOUN_CONTEXT.test(context.before)) return false;
  if (MODIFIER_SUFFIX.test(context.after) || isHomonym(context) || isInName(context)) return false;

  // "Cancel 3pm meeting" names the meeting.
  const isBareTime = parts.length === 1 && parts[0]?.time && /^\d.*[\dm]$/.test(context.words);
  if (isBareTime && !endsClause(context)) return false;

  const needs = parts.map((slots) => slots.needs);
  if (needs.includes(undefined) || needs.includes("repeat")) return true;
  // A day and a time confirm each other. "Night" does not: "Friday night lights".
  const facts = parts.filter((slots) => slots.day || slots.time || slots.every).length;
  return facts > 1 || (needs.includes("end") && endsClause(context));
}
