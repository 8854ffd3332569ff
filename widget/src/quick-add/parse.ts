/**
 * Quick add: reads a typed line, in English or Chinese, as a title and fields.
 * docs/using/reference/quick-add-syntax.md has the syntax.
 */
import { dayOf } from "../model/dates";
import { chineseDates } from "./chinese-dates";
import { chineseRepeats } from "./chinese-repeats";
import { longest } from "./combinators";
import { englishDates } from "./english-dates";
import { englishRepeats } from "./english-repeats";
import { isSchedule, merged, resolve } from "./resolver";
import { type Schedule, scheduleOf } from "./schedule";
import { type Named, sigils } from "./sigils";
import { listMarkerOf, titleWithout, withoutLeadIn, withPunctuation } from "./title";
import { normalize, tokenize } from "./tokenizer";
import type { Line, Slots } from "./types";

export interface Options {
  /** On the user's clock: "2027-01-02T12:00". */
  now: string;
  lists: Named[];
  members: Named[];
  /** The `text` of chips that were taken back. */
  ignored: string[];
  /** Whether 3/4 is in April. */
  dayFirst?: boolean;
}

export type Fields = Schedule & Pick<Slots, "deadline" | "list_id" | "priority" | "assignee"> & { tags?: string[] };

const SIGILS = ["deadline", "list", "tag", "priority", "assignee"] as const;

export interface Chip {
  kind: "due" | "repeat" | (typeof SIGILS)[number];
  /** The typed line from `start` to `end`. */
  text: string;
  start: number;
  end: number;
}

export interface Parsed {
  title: string;
  fields: Fields;
  chips: Chip[];
  /** The line began with a ticked box. */
  completed?: true;
}

const schedules = longest(englishRepeats, chineseRepeats, englishDates, chineseDates);

const kindOf = (slots: Slots): Chip["kind"] =>
  SIGILS.find((name) => slots[name === "list" ? "list_id" : name]) ??
  (slots.every || slots.ending || slots.fromCompletion ? "repeat" : "due");

export function parse(text: string, { now, lists, members, ignored, dayFirst = false }: Options): Parsed {
  const { marker, completed } = listMarkerOf(text);
  const typed = " ".repeat(marker.length) + text.slice(marker.length);
  const line: Line = { typed, normalized: normalize(typed), now: now.slice(0, 16), today: dayOf(now), dayFirst };
  const found = tokenize(line, longest(schedules, sigils(lists, members)));
  const chosen = resolve(found, line, ignored);
  const all = merged(chosen);
  const schedule = scheduleOf(all, line);
  const tokens = withPunctuation(schedule ? chosen : chosen.filter(({ slots }) => !isSchedule(slots)), line);
  const title = withoutLeadIn(titleWithout(tokens, line));
  if (!tokens.length || !/[^\s\p{P}]/u.test(title))
    return { title: withoutLeadIn(text.slice(marker.length)), fields: {}, chips: [], completed };

  const tags = tokens
    .flatMap(({ slots }) => slots.tag ?? [])
    .filter((tag, index, tags) => tags.findIndex((other) => other.toLowerCase() === tag.toLowerCase()) === index);
  const { deadline, list_id, priority, assignee } = all;
  const fields = { ...schedule, deadline, list_id, tags: tags.length ? tags : undefined, priority, assignee };
  return {
    title,
    completed,
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    chips: tokens.map(({ start, end, slots }) => ({ kind: kindOf(slots), text: typed.slice(start, end), start, end })),
  };
}
