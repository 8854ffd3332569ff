/** What a phrase says. Days are ISO text on the user's clock, and weekdays count from Monday, which is 0. */

export type Unit = "day" | "week" | "month" | "year";
export type DayPart = "small hours" | "morning" | "noon" | "afternoon" | "evening" | "night";

export interface Span {
  count: number;
  unit: Unit;
}

/** The days that a repeat picks in each week, month or year. -1 is the last. */
export interface Picks {
  unit: Unit;
  weekdays?: number[];
  nth?: number;
  monthDays?: number[];
  month?: number;
}

export interface Reading {
  day?: string;
  /** Minutes after midnight. An hour that is not `exact` may be before or after noon. */
  time?: { minutes: number; exact: boolean };
  part?: DayPart;
  every?: Span;
  picks?: Picks;
  ending?: { until: string } | { times: number } | { after: Span };
  fromCompletion?: true;
  deadline?: string;
  list?: string;
  tag?: string;
  priority?: "high" | "medium" | "low";
  assignee?: string;
  /**
   * What it takes to believe words that have other uses: the end of a clause ("at 5", but "at 5 houses"),
   * a day or time beside them (一点), one just before them ("morning"), or a repeat in the line ("until March 3").
   */
  needs?: "end" | "company" | "lead" | "repeat" | undefined;
}

/** A phrase and where it stands. */
export interface Piece {
  start: number;
  end: number;
  reading: Reading;
}

export interface Line {
  typed: string;
  /** Lower case, with ASCII for full-width forms, and as long as `typed`. Phrases are matched against it. */
  plain: string;
  now: string;
  today: string;
  dayFirst: boolean;
}
