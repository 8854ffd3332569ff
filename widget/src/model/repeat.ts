/** The RRULEs that the editor can put in plain words. */

export const FREQUENCIES = ["DAILY", "WEEKLY", "MONTHLY", "YEARLY"] as const;
export const WEEKDAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

export interface Repeat {
  FREQ: (typeof FREQUENCIES)[number];
  INTERVAL?: string;
  BYDAY?: string;
  BYMONTHDAY?: string;
  BYHOUR?: string;
  BYMINUTE?: string;
  COUNT?: string;
  UNTIL?: string;
}

const ANY_FREQUENCY =
  /^(FREQ=(DAILY|WEEKLY|MONTHLY|YEARLY)|(INTERVAL|COUNT|BYMINUTE)=\d+|BYHOUR=[\d,]+|BYSECOND=0+|UNTIL=\d{8})$/;
const BY_FREQUENCY: Record<string, RegExp> = {
  WEEKLY: /^BYDAY=[A-Z,]+$/,
  MONTHLY: /^(BYDAY=(-1|[1-4])[A-Z]{2}|BYMONTHDAY=(-1|\d+))$/,
};

/** Undefined for a rule that says more than the picker can; such a rule is never rewritten. */
export function parseRepeat(rule: string): Repeat | undefined {
  const parts = rule.split(";");
  const repeat: Repeat = Object.fromEntries(parts.map((part) => part.split("=")));
  const plain = parts.every((part) => ANY_FREQUENCY.test(part) || BY_FREQUENCY[repeat.FREQ]?.test(part));
  return plain && !(repeat.BYDAY && repeat.BYMONTHDAY) ? repeat : undefined;
}

/** The times of day that the rule itself names, as "08:00". */
export const timesOf = ({ BYHOUR, BYMINUTE = "" }: Repeat) =>
  BYHOUR?.split(",")
    .map((hour) => `${hour.padStart(2, "0")}:${BYMINUTE.padStart(2, "0")}`)
    .sort() ?? [];

export const writeRepeat = (repeat: Repeat) =>
  Object.entries(repeat)
    .filter(([name, value]) => value && !(name === "INTERVAL" && value === "1"))
    .map((part) => part.join("="))
    .join(";");
