/** Chooses which of a line's phrases count. A field is set once, by the last phrase that names it. */
import { isMeant } from "./context";
import type { Line, Piece, Reading } from "./reading";

const MOST_TAGS = 50;
const SCHEDULE = ["day", "time", "part", "every", "ending", "fromCompletion"] as const;
const SINGLE = [...SCHEDULE, "deadline", "list", "priority", "assignee"] as const;

export const isSchedule = (reading: Reading) => SCHEDULE.some((name) => reading[name]);
const clash = (one: Reading, other: Reading) => SINGLE.some((name) => one[name] && other[name]);
export const merged = (pieces: { reading: Reading }[]): Reading =>
  Object.assign({}, ...pieces.map(({ reading }) => reading));

/** Neighbours that add up to one schedule ("Friday", "at 3") are a run. Any other piece is a run of its own. */
function runsOf(pieces: Piece[], { plain }: Line): Piece[][] {
  const runs: Piece[][] = [];
  for (const piece of pieces) {
    const run = runs.at(-1) ?? [];
    const said = merged(run);
    const continues =
      isSchedule(said) &&
      run[0]?.reading.needs !== "lead" &&
      isSchedule(piece.reading) &&
      !clash(said, piece.reading) &&
      /^,? *$/.test(plain.slice(run.at(-1)?.end, piece.start));
    if (continues) run.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

function lastOfEach(pieces: Piece[], line: Line): Piece[] {
  const runs = runsOf(pieces, line);
  const chosen: Piece[] = [];
  let [taken, tags]: [Reading, number] = [{}, 0];
  for (const [place, run] of [...runs.entries()].reverse()) {
    const reading = merged(run);
    const counts = isSchedule(reading)
      ? isMeant(run, line, runs[place + 1]?.[0]?.start)
      : Object.keys(reading).length > 0;
    if (!counts || clash(taken, reading) || (reading.tag && ++tags > MOST_TAGS)) continue;
    taken = { ...taken, ...reading };
    chosen.push({ start: run[0]?.start ?? 0, end: run.at(-1)?.end ?? 0, reading });
  }
  return chosen.reverse();
}

const needsRepeat = ({ every, needs, ending, fromCompletion }: Reading) =>
  !every && (needs === "repeat" || ending || fromCompletion);

export function choose(pieces: Piece[], line: Line): Piece[] {
  const chosen = lastOfEach(pieces, line);
  const standalone = pieces.filter(({ reading }) => !needsRepeat(reading));
  return merged(chosen).every ? chosen : lastOfEach(standalone, line);
}
