/** The parts from which the tables of phrases are built. Patterns bound their repeats, so a line takes linear time. */
import type { Line, Piece, Reading } from "./reading";

export type Matcher = (line: Line, start: number) => Piece | undefined;
type Read = (groups: string[], line: Line) => Reading | undefined;

/** Of the scripts that put spaces between words: Latin, Greek and Cyrillic. */
export const LETTER = "[a-z0-9\\u00c0-\\u052f]";
/** Not inside "Friday's", "monday.com", "3-4" or "5%". */
const WORD_END = `(?!(?<=[a-z0-9])(?:${LETTER}|[%°]|['’./:_@-]${LETTER}))`;

/** A space in `source` stands for a few. A group that took no part is "". `read` may refuse, with undefined. */
export function phrase(source: string, read: Read | Reading = {}): Matcher {
  const spaced = source.replace(/ \??/g, (space) => (space === " " ? "\\s{1,4}" : "\\s{0,4}"));
  let pattern: RegExp | undefined;
  return (line, start) => {
    pattern ??= new RegExp(`(?:${spaced})${WORD_END}`, "y");
    pattern.lastIndex = start;
    const match = pattern.exec(line.plain);
    if (!match) return;
    const groups = match.slice(1).map((group) => group ?? "");
    const reading = typeof read === "function" ? read(groups, line) : read;
    return reading && { start, end: start + match[0].length, reading };
  };
}

/** Of two as long, the first. */
export const longest =
  (...matchers: Matcher[]): Matcher =>
  (line, start) => {
    let best: Piece | undefined;
    for (const matcher of matchers) {
      const piece = matcher(line, start);
      if (piece && (!best || piece.end > best.end)) best = piece;
    }
    return best;
  };

/** Words that are known, and left in the title: their reading says nothing. */
export const unread = (...steps: (Matcher | string)[]) => sequence(steps, () => ({}));

/** One after the other, with or without spaces between; a string is a pattern. `read` gets all that they say. */
export function sequence(
  steps: (Matcher | string)[],
  read: (reading: Reading, line: Line) => Reading | undefined = (reading) => reading,
): Matcher {
  const matchers = steps.map((step) => (typeof step === "string" ? phrase(step) : step));
  return (line, start) => {
    let [end, all] = [start, {}];
    for (const matcher of matchers) {
      let from = end;
      while (end > start && from < end + 4 && line.plain[from] === " ") from++;
      const piece = matcher(line, from);
      if (!piece) return;
      [end, all] = [piece.end, { ...all, ...piece.reading }];
    }
    const reading = read(all, line);
    return reading && { start, end, reading };
  };
}
