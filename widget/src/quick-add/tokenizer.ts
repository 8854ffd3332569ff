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

export const MASK = "\0";
const mask = (text: string) => MASK.repeat(text.length);

/** The typed line with the words that were taken back masked. */
export const maskIgnored = (typed: string, ignored: string[]) =>
  ignored.reduce((masked, text) => {
    for (let at = text ? typed.indexOf(text) : -1; at >= 0; at = typed.indexOf(text, at + text.length)) {
      masked = maskRange(masked, { start: at, end: at + text.length });
    }
    return masked;
  }, typed);

export const maskRange = (text: string, { start, end }: Pick<Token, "start" | "end">) =>
  text.slice(0, start) + MASK.repeat(end - start) + text.slice(end);

export const maskVerbatim = (text: string) => text.replace(new RegExp(VERBATIM, "g"), mask);
