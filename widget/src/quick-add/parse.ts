/** Quick add: reads a typed line, in English or Chinese, as a title and fields. docs/quick-add.md has the syntax. */
import { dayOf } from "../model/dates";
import { chineseDates } from "./chinese-dates";
import { chineseRepeats } from "./chinese-repeats";
import { choose, isSchedule, merged } from "./choosing";
import { titleWithout, withPunctuation } from "./cutting";
import { englishDates } from "./english-dates";
import { englishRepeats } from "./english-repeats";
import { marks, type Named } from "./marks";
import { longest } from "./matching";
import type { Line, Reading } from "./reading";
import { plainOf, scan, withoutIgnored } from "./scanning";
import { type Schedule, scheduleOf } from "./schedule";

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

export interface Fields extends Schedule {
  deadline?: string;
  list_id?: string;
  tags?: string[];
  priority?: Reading["priority"];
  /** A member's id. */
  assignee?: string;
}

const MARKS = ["deadline", "list", "tag", "priority", "assignee"] as const;

export interface Chip {
  kind: "due" | "repeat" | (typeof MARKS)[number];
  /** The typed line from `start` to `end`. */
  text: string;
  start: number;
  end: number;
}

export interface Parsed {
  title: string;
  fields: Fields;
  chips: Chip[];
}

const schedules = longest(englishRepeats, chineseRepeats, englishDates, chineseDates);

const kindOf = (reading: Reading): Chip["kind"] =>
  MARKS.find((name) => reading[name]) ?? (reading.every || reading.ending || reading.fromCompletion ? "repeat" : "due");

export function parse(typed: string, { now, lists, members, ignored, dayFirst = false }: Options): Parsed {
  const line: Line = { typed, plain: plainOf(typed), now: now.slice(0, 16), today: dayOf(now), dayFirst };
  const found = scan(line, longest(schedules, marks(lists, members)));
  const chosen = choose(withoutIgnored(found, line, ignored), line);
  const said = merged(chosen);
  const schedule = scheduleOf(said, line);
  const pieces = withPunctuation(schedule ? chosen : chosen.filter(({ reading }) => !isSchedule(reading)), line);
  const title = titleWithout(pieces, line);
  if (!pieces.length || !/[^\s\p{P}]/u.test(title)) return { title: typed, fields: {}, chips: [] };

  const tags = pieces
    .flatMap(({ reading }) => reading.tag ?? [])
    .filter((tag, place, all) => all.findIndex((other) => other.toLowerCase() === tag.toLowerCase()) === place);
  const { deadline, list, priority, assignee } = said;
  const fields = { ...schedule, deadline, list_id: list, tags: tags.length ? tags : undefined, priority, assignee };
  return {
    title,
    fields: Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    chips: pieces.map(({ start, end, reading }) => ({
      kind: kindOf(reading),
      text: typed.slice(start, end),
      start,
      end,
    })),
  };
}
