/** The parser's types. Days are ISO text on the user's clock, and weekdays count from Monday, which is 0. */

export type Unit = "day" | "week" | "month" | "year";
export type DayPart = "early morning" | "morning" | "noon" | "afternoon" | "evening" | "night";

export interface Duration {
  count: number;
  unit: Unit;
}

/** An RRULE's BY parts: its days in each week, month or year. -1 is the last. */
export interface ByRule {
  unit: Unit;
  weekdays?: number[];
  nth?: number;
  monthDays?: number[];
  month?: number;
}

/** The values that a phrase fills in. */
export interface Slots {
  day?: string;
  /** Given beside a date, with which it must agree. */
  weekday?: number;
  /** Minutes after midnight. An hour that is not `exact` may be before or after noon. */
  time?: { minutes: number; exact: boolean };
  part?: DayPart;
  /** The end of a range of times. */
  endTime?: Pick<Slots, "time" | "part">;
  every?: Duration;
  byRule?: ByRule;
  ending?: { until: string } | { times: number } | { after: Duration };
  fromCompletion?: true;
  deadline?: string;
  list_id?: string;
  tag?: string;
  priority?: "high" | "medium" | "low";
  /** A member's id. */
  assignee?: string;
  /**
   * The context that an ambiguous phrase requires: the end of a clause ("at 5", but "at 5 houses"),
   * a day or time beside them (一点), one just before them ("morning"), or a repeat in the line ("until March 3").
   */
  needs?: "end" | "adjacent" | "preceded" | "repeat" | undefined;
}

/** A match and its position in the line. */
export interface Token {
  start: number;
  end: number;
  slots: Slots;
}

/** Adjacent tokens joined, with the slots of each. */
export type Phrase = Token & { parts: Slots[] };

export interface Line {
  typed: string;
  /** Lower case, with ASCII for full-width forms, and as long as `typed`. Phrases are matched against it. */
  normalized: string;
  now: string;
  today: string;
  dayFirst: boolean;
}
