/** The parser combinators of the grammars. Patterns bound their repeats, so a line takes linear time. */
import type { Line, Slots, Token } from "./types";

export type Matcher = (line: Line, start: number) => Token | undefined;
type Action = (groups: string[], line: Line) => Slots | undefined;

/** Of the scripts that put spaces between words: Latin, Greek and Cyrillic. */
export const LETTER = "[a-z0-9\\u00c0-\\u052f]";
/** Not inside "Friday's", "monday.com", "3-4" or "5%". */
const WORD_END = `(?!(?<=[a-z0-9])(?:${LETTER}|[%°]|['’./:_@-]${LETTER}))`;

/** A space in `source` stands for a few. A group that took no part is "". `read` may refuse, with undefined. */
export function phrase(source: string, read: Action | Slots = {}): Matcher {
  const spaced = source.replace(/ \??/g, (space) => (space === " " ? "\\s{1,4}" : "\\s{0,4}"));
  let pattern: RegExp | undefined;
  return (line, start) => {
    pattern ??= new RegExp(`(?:${spaced})${WORD_END}`, "y");
    pattern.lastIndex = start;
    const match = pattern.exec(line.normalized);
    if (!match) return;
    const groups = match.slice(1).map((group) => group ?? "");
    const slots = typeof read === "function" ? read(groups, line) : read;
    return slots && { start, end: start + match[0].length, slots };
  };
}

export const needing = (needs: Slots["needs"], slots?: Slots): Slots | undefined => slots && { ...slots, needs };
export const findAll = (text: string, source: string) => text.match(new RegExp(source, "g")) ?? [];

/** The longest match. The first wins a tie. */
export const longest =
  (...matchers: Matcher[]): Matcher =>
  (line, start) =>
    matchers.flatMap((matcher) => matcher(line, start) ?? []).sort((one, other) => other.end - one.end)[0];

/** One after the other, with or without spaces between; a string is a pattern. `read` gets all their slots. */
export function sequence(
  steps: (Matcher | string)[],
  read: (slots: Slots, line: Line) => Slots | undefined = (slots) => slots,
): Matcher {
  const matchers = steps.map((step) => (typeof step === "string" ? phrase(step) : step));
  return (line, start) => {
    let [end, all] = [start, {}];
    for (const matcher of matchers) {
      let from = end;
      while (end > start && from < end + 4 && line.normalized[from] === " ") from++;
      const token = matcher(line, from);
      if (!token) return;
      [end, all] = [token.end, { ...all, ...token.slots }];
    }
    const slots = read(all, line);
    return slots && { start, end, slots };
  };
}
