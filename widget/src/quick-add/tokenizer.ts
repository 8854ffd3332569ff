/** Splits a line into tokens, from left to right, taking the longest match at each position. */
import { simplified } from "./chinese-lexicon";
import { LETTER, type Matcher } from "./combinators";
import type { Line, Token } from "./types";

const FULL_WIDTH_OFFSET = 0xfee0;
const NUMERAL = "[零一二两三四五六七八九十百千]";
const INSIDE_WORD = new RegExp(
  `(?<=${LETTER}|[#@$£€¥]|${LETTER}[-'’./:_=+])[a-z0-9#@+]|(?<=${NUMERAL})${NUMERAL}`,
  "y",
);
/** Links, and what is quoted, are never read. Nor are braces that hold no date. */
const VERBATIM =
  /(?:https?:\/\/|www\.)\S+|"[^"]{1,200}"|“[^”]{1,200}”|(?<!\S)['‘][^'’]{1,200}['’](?!\w)|`[^`]{1,200}`|《[^》]{1,200}》|「[^」]{1,200}」|\{[^}]{1,200}\}/y;

export const normalize = (typed: string) =>
  typed
    .replace(/[！-～]/g, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/[A-Z]/g, (capital) => capital.toLowerCase())
    .replace(/[\u4e00-\u9fff]/g, simplified)
    .replace(/\s/g, " ");

function lengthAt(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.exec(text)?.[0].length ?? 0;
}

export function tokenize(line: Line, matcher: Matcher): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < line.normalized.length; ) {
    const mayStart =
      line.normalized[start] !== " " &&
      (tokens.at(-1)?.end === start || !lengthAt(INSIDE_WORD, line.normalized, start));
    const token = mayStart ? matcher(line, start) : undefined;
    if (token) tokens.push(token);
    start = token?.end ?? start + (lengthAt(VERBATIM, line.normalized, start) || 1);
  }
  return tokens;
}

/** Without the tokens that lie in words which were taken back. */
export function withoutIgnored(tokens: Token[], { typed }: Line, ignored: string[]): Token[] {
  const isIgnored = new Uint8Array(typed.length);
  for (const text of new Set(ignored.filter(Boolean))) {
    for (let start = typed.indexOf(text); start >= 0; start = typed.indexOf(text, start + text.length)) {
      isIgnored.fill(1, start, start + text.length);
    }
  }
  return tokens.filter(({ start, end }) => isIgnored.subarray(start, end).includes(0));
}
