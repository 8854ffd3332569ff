/** Resolves which of a line's tokens count. A field is set once, by the last phrase that names it. */
import { isScheduleInContext } from "./disambiguation";
import type { Line, Phrase, Slots, Token } from "./types";

const MAX_TAGS = 50;
const SCHEDULE = ["day", "time", "part", "every", "ending", "fromCompletion"] as const;
const SINGLE = [...SCHEDULE, "deadline", "list_id", "priority", "assignee"] as const;

export const isSchedule = (slots: Slots) => SCHEDULE.some((name) => slots[name]);
export const merged = (tokens: Token[]): Slots => Object.assign({}, ...tokens.map(({ slots }) => slots));
const conflicts = (one: Slots, other: Slots) => SINGLE.some((name) => one[name] && other[name]);

/** Adjacent tokens that add up to one schedule ("Friday", "at 3") are one phrase. Any other is a phrase by itself. */
function phrasesOf(tokens: Token[], { normalized }: Line): Phrase[] {
  const phrases: Phrase[] = [];
  for (const token of tokens) {
    const last = phrases.at(-1);
    const continues =
      last &&
      isSchedule(last.slots) &&
      last.parts[0]?.needs !== "preceded" &&
      isSchedule(token.slots) &&
      !conflicts(last.slots, token.slots) &&
      /^,? *$/.test(normalized.slice(last.end, token.start));
    if (!continues) phrases.push({ ...token, parts: [token.slots] });
    else Object.assign(last, { end: token.end, slots: merged([last, token]), parts: [...last.parts, token.slots] });
  }
  return phrases;
}

function lastOfEach(tokens: Token[], line: Line): Token[] {
  const phrases = phrasesOf(tokens, line);
  let [taken, tags]: [Slots, number] = [{}, 0];
  const counts = (phrase: Phrase, index: number, reversed: Phrase[]) => {
    const { slots } = phrase;
    if (isSchedule(slots) ? !isScheduleInContext(phrase, line, reversed[index - 1]?.start) : !Object.keys(slots).length)
      return false;
    if (conflicts(taken, slots) || (slots.tag && ++tags > MAX_TAGS)) return false;
    taken = { ...taken, ...slots };
    return true;
  };
  return phrases.reverse().filter(counts).reverse();
}

const needsRepeat = ({ slots: { every, needs, ending, fromCompletion } }: Token) =>
  !every && (needs === "repeat" || ending || fromCompletion);

export function resolve(tokens: Token[], line: Line): Token[] {
  const chosen = lastOfEach(tokens, line);
  const standalone = tokens.filter((token) => !needsRepeat(token));
  return merged(chosen).every ? chosen : lastOfEach(standalone, line);
}
