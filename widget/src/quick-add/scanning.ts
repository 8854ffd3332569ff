/** Finds a line's phrases, from left to right, taking the longest at each place. */
import { simplified } from "./chinese-words";
import { LETTER, type Matcher } from "./matching";
import type { Line, Piece } from "./reading";

const FULL_WIDTH_OFFSET = 0xfee0;
const NUMERAL = "[零一二两三四五六七八九十百千]";
const INSIDE_WORD = new RegExp(
  `(?<=${LETTER}|[#@$£€¥]|${LETTER}[-'’./:_=+])[a-z0-9#@+]|(?<=${NUMERAL})${NUMERAL}`,
  "y",
);
/** Links, and what is quoted, are never read. Nor are braces that hold no date. */
const VERBATIM =
  /(?:https?:\/\/|www\.)\S+|"[^"]{1,200}"|“[^”]{1,200}”|(?<!\S)['‘][^'’]{1,200}['’](?!\w)|`[^`]{1,200}`|《[^》]{1,200}》|「[^」]{1,200}」|\{[^}]{1,200}\}/y;

export const plainOf = (typed: string) =>
  typed
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[A-Z]/g, (capital) => capital.toLowerCase())
    .replace(/[\u4e00-\u9fff]/g, simplified)
    .replace(/\s/g, " ");

function lengthAt(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0].length ?? 0;
}

export function scan(line: Line, matcher: Matcher): Piece[] {
  const pieces: Piece[] = [];
  for (let start = 0; start < line.plain.length; ) {
    const mayStart =
      line.plain[start] !== " " && (pieces.at(-1)?.end === start || !lengthAt(INSIDE_WORD, line.plain, start));
    const piece = mayStart ? matcher(line, start) : undefined;
    if (piece) pieces.push(piece);
    start = piece?.end ?? start + (lengthAt(VERBATIM, line.plain, start) || 1);
  }
  return pieces;
}

/** Without the pieces that lie in words which were taken back. */
export function withoutIgnored(pieces: Piece[], { typed }: Line, ignored: string[]): Piece[] {
  const isIgnored = new Uint8Array(typed.length);
  for (const text of new Set(ignored.filter(Boolean))) {
    for (let start = typed.indexOf(text); start >= 0; start = typed.indexOf(text, start + text.length)) {
      isIgnored.fill(1, start, start + text.length);
    }
  }
  return pieces.filter(({ start, end }) => isIgnored.subarray(start, end).includes(0));
}
