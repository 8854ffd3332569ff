/** Makes the title: the line without its chips, its list marker and its lead-in. */
import type { Line, Token } from "./types";

const SEPARATOR = "(?:[,;:、]|(?<= )[-–—](?= |$))";
const SEPARATOR_BEFORE = new RegExp(`${SEPARATOR} {0,4}$`);
const SEPARATOR_AFTER = new RegExp(`^ {0,4}${SEPARATOR}`);

const LIST_MARKER =
  /^\s*(?:[-*+–]\s+|[•·◦▪‣●]\s*|\d{1,3}[.)]\s+|\d{1,2}[.)、](?=\p{L}))?(?:(?:\[ ?\]|[☐□]|(\[[xX]\]|[☑☒✓✔✅]\ufe0f?))(?!\()\s*)?/u;
const LEAD_IN = /^\s*(?:(?:please |pls )?remind me,? to |(?:请|记得)?提醒我(?!们)(?:一下)?[,，:： ]*)(?=\S)/i;

/** The bullet, number or box of an item in a pasted list. */
export function listMarkerOf(text: string): { marker: string; completed?: true } {
  const [marker = "", tick] = LIST_MARKER.exec(text) ?? [];
  return { marker: marker.trim() && marker, completed: tick ? true : undefined };
}

/** The first word takes over the lead-in's capital. */
export function withoutLeadIn(title: string): string {
  const leadIn = LEAD_IN.exec(title)?.[0] ?? "";
  const rest = title.slice(leadIn.length);
  return /^\s*[A-Z]/.test(leadIn) ? rest.replace(/^[a-z](?![A-Z])/, (letter) => letter.toUpperCase()) : rest;
}

/** Widens each token over the brackets or comma that would dangle without it: "Call Sam (tomorrow)". */
export function withPunctuation(tokens: Token[], { normalized }: Line): Token[] {
  let [previousEnd, hasTitle] = [0, false];
  return tokens.map(({ start, end, slots }, index) => {
    let before = normalized.slice(previousEnd, start);
    let after = normalized.slice(end, tokens[index + 1]?.start);
    if (before.endsWith("(") && after.startsWith(")")) {
      [start, end, before, after] = [start - 1, end + 1, before.slice(0, -1), after.slice(1)];
    }
    hasTitle ||= before.trim() !== "";
    if (!hasTitle) end += SEPARATOR_AFTER.exec(after)?.[0].length ?? 0;
    else if (/^ *(?:$|[,;.!?。、]|[-–—] )/.test(after)) start -= SEPARATOR_BEFORE.exec(before)?.[0].length ?? 0;
    previousEnd = end;
    return { start, end, slots };
  });
}

export function titleWithout(tokens: Token[], { typed }: Line): string {
  const kept: string[] = [];
  let [from, spaced] = [0, false];
  for (const { start, end } of [...tokens, { start: typed.length, end: typed.length }]) {
    const text = typed.slice(from, start);
    const words = text.trim();
    if (words) {
      const needsSpace = kept.length && (spaced || /^\s/.test(text)) && !/^[,;.!?)，。、！？](?!\w)/.test(words);
      kept.push(needsSpace ? ` ${words}` : words);
      spaced = false;
    }
    spaced ||= /\s/.test(text.slice(-1));
    from = end;
  }
  return kept.join("");
}
