/** Takes the chosen phrases out of the title. Nothing but spaces goes that is not in a chip. */
import type { Line, Piece } from "./reading";

const SEPARATOR = "(?:[,;:、]|(?<= )[-–—](?= |$))";
const SEPARATOR_BEFORE = new RegExp(`${SEPARATOR} {0,4}$`);
const SEPARATOR_AFTER = new RegExp(`^ {0,4}${SEPARATOR}`);

/** Widens each piece over the brackets or comma that would dangle without it: "Call Sam (tomorrow)". */
export function withPunctuation(pieces: Piece[], { plain }: Line): Piece[] {
  let [previousEnd, hasTitle] = [0, false];
  return pieces.map(({ start, end, reading }, place) => {
    let before = plain.slice(previousEnd, start);
    let after = plain.slice(end, pieces[place + 1]?.start);
    if (before.endsWith("(") && after.startsWith(")")) {
      [start, end, before, after] = [start - 1, end + 1, before.slice(0, -1), after.slice(1)];
    }
    hasTitle ||= before.trim() !== "";
    if (!hasTitle) end += SEPARATOR_AFTER.exec(after)?.[0].length ?? 0;
    else if (/^ *(?:$|[,;.!?。、])/.test(after)) start -= SEPARATOR_BEFORE.exec(before)?.[0].length ?? 0;
    previousEnd = end;
    return { start, end, reading };
  });
}

export function titleWithout(pieces: Piece[], { typed }: Line): string {
  const kept: string[] = [];
  let [from, spaced] = [0, false];
  for (const { start, end } of [...pieces, { start: typed.length, end: typed.length }]) {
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
