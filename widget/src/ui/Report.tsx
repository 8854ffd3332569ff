/** What was completed in a period, and where the time went. The server adds it up. */
import { useEffect, useState } from "preact/hooks";
import { addDays, daysFrom, mondayOf, monthOf } from "../model/dates";
import type { Message, Reply, ReportRow, View } from "../model/types";
import { tagKey } from "../model/views";
import { openView } from "../state/queries";
import { counts } from "../state/selectors";
import { call, failureOf } from "../state/server";
import { state } from "../state/store";
import { calendarDay, formatCount, formatDate, spentInWords } from "../text/format";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { Button, Segments } from "./Icon";
import { EmptyState, Skeleton } from "./Notices";

type Measure = "completed" | "spent";
type Period = keyof typeof t.periods;

const MEASURES: Measure[] = ["completed", "spent"];
const nameOf = (measure: Measure) => (measure === "spent" ? t.field.spent : t.completed);
const inWords = (measure: Measure, amount = 0) => (measure === "spent" ? spentInWords : formatCount)(amount);
const share = (rows: ReportRow[], measure: Measure, amount = 0) =>
  `${(100 * Math.max(amount, 0)) / Math.max(...rows.map((row) => row[measure] ?? 0), 1)}%`;

function daysIn(period: Period): string[] {
  const { today } = state;
  const week = (monday: string) => daysFrom(monday, addDays(monday, 6));
  const months = (first: string, count: number) => daysFrom(first, addDays(monthOf(first, count), -1));
  if (period === "thisYear") return months(`${today.slice(0, 4)}-01-01`, 12);
  if (period.endsWith("Month")) return months(monthOf(today, period === "lastMonth" ? -1 : 0), 1);
  return week(addDays(mondayOf(today), period === "lastWeek" ? -7 : 0));
}

function Chart({ days, byDay, measure }: { days: string[]; byDay: Reply; measure: Measure }) {
  const { rows = [] } = byDay;
  const amounts = new Map(rows.map((row) => [row.name, row[measure]]));
  const words = (day: string) => t.labelled(calendarDay(day, "short"), inWords(measure, amounts.get(day)));
  const isWeek = days.length === 7;
  return (
    <figure class={`chart ${measure}`}>
      <figcaption>
        <small>{nameOf(measure)}</small>
        <strong>{inWords(measure, byDay[measure])}</strong>
      </figcaption>
      <div class="bars" role="img" aria-label={t.joined(days.filter((day) => amounts.get(day)).map(words)) || t.none}>
        {days.map((day) => (
          <i key={day} title={words(day)} style={{ height: share(rows, measure, amounts.get(day)) }} />
        ))}
      </div>
      <div class={isWeek ? "axis each" : "axis"} aria-hidden>
        {(isWeek ? days : [days[0], days[days.length >> 1], days.at(-1)]).map((day = "") => (
          <small key={day}>{isWeek ? formatDate(day, { weekday: "short" }) : calendarDay(day)}</small>
        ))}
      </div>
    </figure>
  );
}

/** A row's name, which opens its list or its tag. */
function RowName({ name, by }: { name: string; by: string }) {
  const list = by === "list" && state.lists.find((each) => each.name === name);
  const tag = by === "tag" && counts().tags.find((each) => tagKey(each.name) === tagKey(name));
  const view: View | undefined = list ? { list_id: list.id } : tag ? { tags: [tag.name] } : undefined;
  return view ? (
    <button type="button" class="soon" onClick={() => openView(view)}>
      {name}
    </button>
  ) : (
    name
  );
}

const Table = ({ rows, by }: { rows: ReportRow[]; by: string }) => (
  <table>
    <thead>
      <tr>
        <th>{t.name}</th>
        {MEASURES.map((measure) => (
          <th key={measure}>{nameOf(measure)}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row) => (
        <tr key={row.name}>
          <th scope="row" dir="auto">
            <RowName name={row.name} by={by} />
          </th>
          {MEASURES.map((measure) => (
            <td key={measure} class={measure}>
              {row[measure] ? inWords(measure, row[measure]) : "–"}
              <i style={{ width: share(rows, measure, row[measure]) }} />
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

export function Report() {
  const [period, setPeriod] = useState<Period>("thisWeek");
  const [by, setBy] = useState("list");
  const [read, setRead] = useState<{ days: string[]; byDay: Reply; byName: Reply } | Message>();
  useEffect(() => {
    if (!state.today) return;
    let isLatest = true;
    const days = daysIn(period);
    const report = (by: string) => call("get_report", { from: days[0], to: days.at(-1), by });
    Promise.all([report("day"), report(by)])
      .then(([byDay, byName]) => ({ days, byDay, byName }), failureOf)
      .then((result) => isLatest && setRead(result));
    return () => {
      isLatest = false;
    };
  }, [period, by, state.lists, state.today, state.connection]);

  function figures() {
    if (!read) return <Skeleton />;
    if ("code" in read) return <EmptyState icon="report" words={[t.cannotShow, messageText(read)]} />;
    if (!read.byDay.rows?.length) return <EmptyState icon="report" words={t.empty.report} />;
    return (
      <>
        <div class="charts">
          {MEASURES.map((measure) => (
            <Chart key={measure} {...read} measure={measure} />
          ))}
        </div>
        <Table rows={read.byName.rows ?? []} by={by} />
      </>
    );
  }

  return (
    <div class="scroller report">
      <div class="toolbar">
        <select
          aria-label={t.period}
          value={period}
          onChange={(event) => setPeriod(event.currentTarget.value as Period)}
        >
          {Object.entries(t.periods).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </select>
        <Segments label={t.groupBy}>
          {Object.entries(t.groupings).map(([name, label]) => (
            <Button key={name} label={label} aria-current={name === by} onClick={() => setBy(name)} />
          ))}
        </Segments>
      </div>
      {figures()}
    </div>
  );
}
