/** Tells words that date a todo ("Dentist Friday") from words that are part of its title ("Black Friday deals"). */
import type { Line, Piece } from "./reading";

const NEARBY = 24;
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** After these a day is a thing spoken of, a named day, or a numbered part. */
const TAKES_A_NOUN = new RegExp(
  `(?:^|[^a-z'’])${anyOf(`
    the a an my our your their its every each last past some of about from since for to until till before after
    than between and or not except excluding is was twice times i we he she they
    black good cyber easter palm ash shrove maundy holy super taco casual freaky giving usa psychology
    chapter page part step episode season size score rated? version room level verse psalm ratio
  `)} +$|(?:上个?|上上|每个?|年|黑色|关于|那个?|农历|到|至|除了)$`,
);
/** Words that begin the next part of a sentence. */
const JOINS = new RegExp(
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
const DESCRIBES = /^(?:的|是|会更|之[星歌]|计划|,? *(?:except|excluding|but not|除了))/;
const INTRODUCED = /^(?:(?:on|at|by|due|in|every|each|starting|until)\b|每)/;
/** These may open a line, as in a diary, where "Sunday roast" and "1/2 inch pipe" may not. */
const CLOCK_OR_DATE = /^[^/]*\d[^/]*$/;
const WORD_AS_WELL = /^(?:(every|this|next) )?(?:sat|sun|wed)$/;
const ACRONYM = /^(?:SAT|SUN)$/;
/** 周 is also a surname, and these words take a person. */
const TAKES_A_PERSON = /(?:[给跟和与向找问叫帮替]|联系|通知|告诉|回复)$/;
const TAKES_A_WORK = /\b(?:(?:re)?read|(?:re)?watch|borrow|rent|stream|play) $/;
const CAPITALISED = /^[A-Z][a-z]+(?: [A-Za-z]+){0,3}$/;

/** A run's words and their surroundings, which stop at the next piece. */
interface Place {
  words: string;
  before: string;
  after: string;
  typedWords: string;
  typedAfter: string;
}

function endsClause({ words, before, after }: Place): boolean {
  if (JOINS.test(after) || (/\w$/.test(words) && /^ *[\u4e00-\u9fff]/.test(after))) return true;
  return !before.trim() && (INTRODUCED.test(words) || CLOCK_OR_DATE.test(words) || VERBS.test(after));
}

/** "Sat" as a verb or an exam, and "sun" before "hat". */
function isOtherWord(place: Place): boolean {
  const match = WORD_AS_WELL.exec(place.words);
  if (!match) return false;
  const goesOn = !match[1] && place.before.trim() !== "" && /^ +(?!with |to )[a-z]/.test(place.after);
  return goesOn || !endsClause(place) || ACRONYM.test(place.typedWords);
}

/** Part of the name of a person, a book or a film. */
function isInName(place: Place): boolean {
  const { words, before, typedWords, typedAfter } = place;
  if (/^周.$/.test(words)) return TAKES_A_PERSON.test(before);
  if (!before.trim() || !CAPITALISED.test(typedWords)) return false;
  if (TAKES_A_WORK.test(before) && / [A-Z]/.test(typedWords + typedAfter)) return true;
  return /^ [A-Z]/.test(typedAfter) && !endsClause(place);
}

/** `next` is where the following piece starts. */
export function isMeant(run: Piece[], { typed, plain }: Line, next = Infinity): boolean {
  const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
  const horizon = Math.min(end + NEARBY, next);
  const place = {
    words: plain.slice(start, end),
    before: plain.slice(Math.max(0, start - NEARBY), start),
    after: plain.slice(end, horizon),
    typedWords: typed.slice(start, end),
    typedAfter: typed.slice(end, horizon),
  };
  if (!INTRODUCED.test(place.words) && TAKES_A_NOUN.test(place.before)) return false;
  if (DESCRIBES.test(place.after) || isOtherWord(place) || isInName(place)) return false;

  const needs = run.map(({ reading }) => reading.needs);
  if (needs.includes(undefined) || needs.includes("repeat")) return true;
  // A day and a time vouch for each other. "Night" does not: "Friday night lights".
  const facts = run.filter(({ reading }) => reading.day || reading.time || reading.every).length;
  return facts > 1 || (needs.includes("end") && endsClause(place));
}
