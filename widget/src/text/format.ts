/** Dates, repeats and names as people say them. */
import { addDays, asUtc, dayOf, daysBetween, localMoment, timeOf } from "../model/dates";
import { parseRepeat, type Repeat, timesOf, WEEKDAYS } from "../model/repeat";
import { SOMEDAY } from "../model/status";
import type { Change, List, Todo, ValueChange, View } from "../model/types";
import { bareTag } from "../model/views";
import { listOf, memberName } from "../state/selectors";
import { state } from "../state/store";
import { en } from "./en";
import { locale, t } from "./language";

const A_MONDAY = "2024-01-01";
// Making a formatter costs far more than using one.
const formatters = new Map<string, Intl.DateTimeFormat>();

export function formatDate(date: string, options: Intl.DateTimeFormatOptions): string {
  const key = locale + JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
  formatters.set(key, formatter);
  return formatter.format(asUtc(date));
}

export const formatCount = (count: number) => (count < 1000 ? `${count}` : count.toLocaleString(locale));
export const weekdayName = (code: string, weekday: "narrow" | "short" | "long") =>
  formatDate(addDays(A_MONDAY, WEEKDAYS.indexOf(code)), { weekday });

export function calendarDay(day: string, weekday?: "short") {
  const year = day.slice(0, 4) === state.today.slice(0, 4) ? undefined : "numeric";
  return formatDate(day, { weekday, month: "short", day: "numeric", year });
}

/** As in the middle of a sentence. */
export function dayPhrase(day: string): string {
  const days = daysBetween(state.today, day);
  if (Math.abs(days) <= 1) return t.nearDays[days + 1] ?? "";
  return days > 0 && days < 7 ? formatDate(day, { weekday: "long" }) : calendarDay(day);
}

export const dayInWords = (day: string) => dayPhrase(day).replace(/^./, (first) => first.toUpperCase());

export const timeInWords = (due: string) => timeOf(due) && formatDate(due, { hour: "numeric", minute: "2-digit" });
export const dueInWords = (due: string) => `${dayInWords(dayOf(due))} ${timeInWords(due)}`.trim();

export function durationInWords(minutes: number): string {
  const [unit, size] =
    minutes % 1440 === 0 ? ["day", 1440] : minutes % 30 || minutes < 60 ? ["minute", 1] : ["hour", 60];
  return (minutes / size).toLocaleString(locale, { style: "unit", unit });
}

/** Working time, which is never counted in days. */
export function spentInWords(minutes: number): string {
  const parts = Object.entries({ hour: Math.trunc(minutes / 60), minute: minutes % 60 });
  const shown = parts.filter(([unit, count]) => count || (unit === "minute" && !minutes));
  return shown.map(([unit, count]) => count.toLocaleString(locale, { style: "unit", unit })).join(t === en ? " " : "");
}

export function monthDayInWords({ BYDAY, BYMONTHDAY }: Partial<Repeat>): string {
  if (BYDAY) return t.nthWeekday(Number.parseInt(BYDAY, 10), weekdayName(BYDAY.slice(-2), "long"));
  return BYMONTHDAY === "-1" ? t.lastDay : BYMONTHDAY ? t.monthDay(+BYMONTHDAY) : "";
}

export function repeatInWords(rule: string): string {
  const repeat = parseRepeat(rule);
  if (!repeat) return t.customRule;
  const times = timesOf(repeat).map((time) => timeInWords(`${A_MONDAY}T${time}`));
  return times.length ? t.repeatAt(daysInWords(repeat), t.joined(times)) : daysInWords(repeat);
}

function daysInWords(repeat: Repeat): string {
  const { FREQ, INTERVAL = 1, BYDAY } = repeat;
  if (BYDAY === "MO,TU,WE,TH,FR" && +INTERVAL === 1) return t.everyWeekday;
  const weekdays = () => BYDAY?.split(",").map((code) => weekdayName(code, "short"));
  const days = FREQ === "WEEKLY" ? weekdays()?.join(", ") : monthDayInWords(repeat);
  const every = t.everyUnit(FREQ, +INTERVAL);
  return days ? t.repeatOn(every, days) : every;
}

export const startInWords = (start: string) => (start === SOMEDAY ? t.someday : t.starts(dayPhrase(start)));

/** Whether 3/4 is in April. */
export const isDayFirst = () => formatDate("2001-04-03", { month: "numeric", day: "numeric" }).search(/3.*4/) >= 0;

export const listLabel = (list?: List) => (list?.inbox ? t.inbox : (list?.name ?? ""));

const LEADING_EMOJI = /^(\p{RI}{2}|\p{ExtPict}(?:\p{EMod}|\uFE0F|\u200D\p{ExtPict})*)\s*(\S.*)$/u;

export function splitEmoji(name: string): [emoji: string | undefined, rest: string] {
  const [, emoji, rest = name] = LEADING_EMOJI.exec(name) ?? [];
  return [emoji, rest];
}

export function viewTitle({ view, list_id, tags, assignee, query, ids, status, someday, filter }: View): string {
  const parts = [
    filter,
    someday && t.someday,
    view && t[view],
    list_id && (listLabel(listOf(list_id)) || t.list),
    tags?.map((tag) => `#${bareTag(tag)}`).join(" "),
    assignee && (assignee === "me" ? t.assignedToMe : assignee),
    query && t.quoted(query),
    (status === "completed" || status === "trashed") && t[status],
  ];
  return parts.filter(Boolean).join(" · ") || (ids ? t.todos : t.all);
}

/** The server's, the tools' and the widget's names of a field all lead to its label. */
export function fieldLabel(name: string): string {
  const field = name.replace(/^(add|remove)_|_(ids?|on|at)$/g, "");
  const labels: Record<string, string> = { ...t.plain, ...t.field };
  return labels[name] ?? labels[field] ?? t.details;
}

/** What an edit would have made of each field that it changed, a line each. */
export function editsInWords(todo: Todo, { was = {}, add_tags, remove_tags }: Change): string {
  const { list_id, due, repeat, assignee_id, rotate_ids, priority, tags } = todo;
  const worded: Record<string, string | undefined> = {
    due: due && dueInWords(due),
    repeat: repeat && repeatInWords(repeat),
    list_id: listLabel(listOf(list_id)),
    assignee_id: assignee_id && memberName(list_id, assignee_id),
    rotate_ids: rotate_ids?.map((id) => memberName(list_id, id)).join(", "),
    notify_ids: todo.notify_ids?.map((id) => memberName(list_id, id) ?? t.everyone).join(", "),
    if_missed: todo.if_missed && t.ifMissed[todo.if_missed],
    priority: priority && t[priority],
    tags: tags?.join(", "),
  };
  const fields = [...Object.keys(was), ...(add_tags || remove_tags ? ["tags"] : [])];
  const line = (field: string) =>
    ["parent", "blocker_ids", "completed"].includes(field)
      ? fieldLabel(field)
      : t.labelled(fieldLabel(field), `${worded[field] ?? todo[field as "title"] ?? ""}` || t.none);
  return fields.map(line).join("\n");
}

/** "Date: 4 Jan → 6 Jan". The days are named by date, as the change may be weeks old. */
export function valueChangeInWords({ field, old, new: next }: ValueChange, listId = ""): string {
  function inWords(value: unknown): string {
    const text = [value ?? []].flat().join(", ");
    if (!text) return t.none;
    if (field === "assignee") return memberName(listId, text) ?? t.formerMember;
    if (field === "repeat") return repeatInWords(text);
    if (field === "priority") return t[text as "high"];
    if (field === "minutes" || field === "remind") return durationInWords(+text);
    if (!["due", "deadline", "start"].includes(field)) return text;
    if (text === SOMEDAY) return t.someday;
    const moment = timeOf(text) ? localMoment(Date.parse(text), state.timezone) : text;
    return `${calendarDay(dayOf(moment))} ${timeInWords(moment)}`.trim();
  }
  return t.labelled(fieldLabel(field), `${inWords(old)} → ${inWords(next)}`);
}
