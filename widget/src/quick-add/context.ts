/** Tells words that date a todo ("Dentist Friday") from words that are part of its title ("Black Friday deals"). */
import type { Line, Piece } from "./reading";

const NEARBY = 24;
const anyOf = (words: string) => `(?:${words.trim().split(/\s+/).join("|")})`;

/** After these a day is a thing spoken of, a named day, or a numbered part. */
const TAKES_A_NOUN = new RegExp(
  `(?:^|[^a-z'’])${anyOf(`
    the a an my our your their its every each last past that some of about from since for to until till before after
    than between and or not is was
    black good cyber easter palm ash shrove maundy holy super taco casual freaky giving usa psychology
    chapter page part step episode season size score rated? version room level verse psalm ratio
  `)} +$|(?:上个?|上上|每个?|去年|黑色|关于|那个?|农历)$`,
);
/** Words that begin the next part of a sentence. */
const JOINS = new RegExp(
  `^ *(?:$|[,;.!?:)，。、–—#@+{(]|- |[\\u4e00-\\u9fff]|${anyOf(`
    at in on with w/ to for about re and or then before after from if so via by when because near over re: please
  `)}(?![a-z-]))`,
);
const VERBS = new RegExp(
  `^ +${anyOf(`
    ask book bring buy call cancel check clean collect cook do drop email finish fix get go make meet order pay phone
    pick put remind renew return ring see send start submit take text visit wash water write i we
  `)}\\b`,
);
/** 明天的会 is about tomorrow, and not for it. */
const DESCRIBES = /^(?:的|是|会更|之[星歌])/;
/** Each of these is also a word, a name or an exam. */
const SHORT_DAY = /^(?:SAT|SUN|WED|MON)$/;
const DAY_WITH_A_NAME = /^[A-Z][a-z]+(?: [A-Za-z]+){0,3}$/;

/** `next` is where the following piece starts. */
export function isMeant(run: Piece[], { typed, plain }: Line, next?: number): boolean {
  const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
  const before = plain.slice(Math.max(0, start - NEARBY), start);
  const after = plain.slice(end, Math.min(end + NEARBY, next ?? Infinity));
  const words = typed.slice(start, end);
  const isIntroduced = /^(?:on|at|by|due|in|every|each|starting|until)\b|^每/.test(plain.slice(start, end));
  if ((!isIntroduced && TAKES_A_NOUN.test(before)) || DESCRIBES.test(after) || SHORT_DAY.test(words)) return false;

  const needs = run.map(({ reading }) => reading.needs);
  const opensLine = !before.trim();
  const endsClause = JOINS.test(after) || (opensLine && (isIntroduced || VERBS.test(after)));
  const inProperName = !opensLine && DAY_WITH_A_NAME.test(words) && /^ [A-Z][a-z]/.test(typed.slice(end, end + 3));
  if (inProperName && !endsClause) return false;
  if (needs.includes(undefined) || needs.includes("repeat")) return true;
  // A day and a time vouch for each other. "Night" does not: "Friday night lights".
  const facts = run.filter(({ reading }) => reading.day || reading.time || reading.every).length;
  return facts > 1 || (needs.includes("end") && endsClause);
}
