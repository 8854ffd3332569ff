/** Resolves which of a line's tokens count. Of two sigils for one field the last counts, and of two dates neither. */
import { isScheduleInContext } from "./disambiguation";
import { MASK, maskIgnored, maskRange, maskVerbatim, normalize } from "./tokenizer";
import type { Line, Phrase, Slots, Token } from "./types";
import { hasUnparsedDate } from "./unparsed";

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
      /^,? *(?:[-–] +)?$/.test(normalized.slice(last.end, token.start));
    if (!continues) phrases.push({ ...token, parts: [token.slots] });
    else Object.assign(last, { end: token.end, slots: merged([last, token]), parts: [...last.parts, token.slots] });
  }
  return phrases;
}

const inContext = (tokens: Token[], line: Line) =>
  phrasesOf(tokens, line).filter(
    (phrase, index, all) => isSchedule(phrase.slots) && isScheduleInContext(phrase, line, all[index + 1]?.start),
  );

const needsRepeat = ({ slots: { every, needs, ending, fromCompletion } }: Token) =>
  !every && (needs === "repeat" || ending || fromCompletion);

const isOverridden = ({ slots }: Token, index: number, all: Token[]) =>
  all.slice(index + 1).some((later) => conflicts(slots, later.slots));

export function resolve(found: Token[], line: Line, ignored: string[]): Token[] {
  const masked = maskIgnored(line.typed, ignored);
  const tokens = found.filter(({ start, end }) => masked.slice(start, end) !== MASK.repeat(end - start));
  const sigils = tokens.filter(({ slots }) => !isSchedule(slots));
  const tags = sigils.filter(({ slots }) => slots.tag).slice(-MAX_TAGS);
  const others = sigils.filter(({ slots }) => !slots.tag).filter((...each) => !isOverridden(...each));

  let phrases = inContext(tokens, line);
  if (!merged(phrases).every)
    phrases = inContext(
      tokens.filter((token) => !needsRepeat(token)),
      line,
    );
  const rest = maskVerbatim([...sigils, ...phrases].reduce(maskRange, normalize(masked)));
  const isDoubtful = phrases.some(isOverridden) || hasUnparsedDate(phrases, merged(phrases), rest, line.normalized);
  return [...tags, ...others, ...(isDoubtful ? [] : phrases)].sort((one, other) => one.start - other.start);
}
