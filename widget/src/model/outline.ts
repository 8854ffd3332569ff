/** The order of a view on screen: in groups, with subtasks under their parents. */
import { daysOf, isForToday, isOnHold, isOthers, isPutOff, isSomeday } from "./status";
import { PRIORITIES, type Todo } from "./types";
import { isLocal, type Listing, type ViewContext } from "./views";

const PERIODS = ["overdue", "today", "upcoming", "undated", "someday", "others", "completed"] as const;
export type Period = (typeof PERIODS)[number];

export interface Line {
  todo: Todo;
  depth: number;
}

export interface Group {
  kind: "section" | "day" | "period";
  /** Empty where the todos need no heading. */
  name: string;
  lines: Line[];
}

/** Later than any place that the server gives. */
export const LAST = 1e15;

const compare = <T>(a: T, b: T) => (a < b ? -1 : a > b ? 1 : 0);
const priorityRank = ({ priority }: Todo) => (priority ? PRIORITIES.indexOf(priority) : PRIORITIES.length);
/** Places that differ past a double's digits share their whole part, so their text decides. */
export const byOrder = (a: Todo, b: Todo) => +a.order - +b.order || compare(a.order, b.order);
const byDue = (a: Todo, b: Todo) =>
  compare(a.due ?? "~", b.due ?? "~") || priorityRank(a) - priorityRank(b) || byOrder(a, b);

/** A group's key is its kind's first letter and its name. */
const KINDS = { s: "section", d: "day", p: "period" } as const;
const COMPLETED_GROUP = "pcompleted";

function groupKey(todo: Todo, { view, ticked }: Listing, viewContext: ViewContext, inManualOrder: boolean): string {
  const { today, todos, myId } = viewContext;
  if (view.status === "trashed" || view.ids || view.sort === "newest") return "p";
  if (view.status === "completed") return `d${ticked.get(todo.id) ?? todo.completed_on ?? today}`;
  if (view.day) return `d${view.day}`;
  if (ticked.has(todo.id) ? ticked.get(todo.id) : todo.completed) return COMPLETED_GROUP;
  if (inManualOrder) return isPutOff(todo, todos) ? "psomeday" : `s${todo.section ?? ""}`;
  if (view.query || view.someday) return "p";
  if (view.view === "today" && isOthers(todo, myId)) return "pothers";
  const days = daysOf(todo);
  if (view.view === "upcoming") return `d${days.find((day) => day > today) ?? today}`;
  if (isForToday(todo, todos, today)) return (days[0] ?? today) < today ? "poverdue" : "ptoday";
  if (isSomeday(todo, todos)) return "psomeday";
  return days[0] || ((todo.start || todo.list_start) && isOnHold(todo, todos, today)) ? "pupcoming" : "pundated";
}

function sorted(todos: Todo[], { view, found }: Listing, inManualOrder: boolean): Todo[] {
  if (inManualOrder) return todos.sort(byOrder);
  if (isLocal(view) || (view.query && view.sort !== "newest")) return todos.sort(byDue);
  // What the server has not listed yet happened since, and these views begin with the newest.
  return todos.sort((a, b) => (found.get(a.id) ?? -1) - (found.get(b.id) ?? -1));
}

/** Today: what the user has put first, then what is overdue. Only the overdue todos at its head get their own heading. */
function applyDayOrder(todos: Todo[], keys: Map<string, string>, dayOrder: string[]) {
  const places = new Map(dayOrder.map((id, place) => [id, place]));
  const rank = ({ id }: Todo) => places.get(id) ?? (keys.get(id) === "poverdue" ? LAST : LAST + 1);
  let isAtHead = true;
  for (const { id } of todos.sort((a, b) => rank(a) - rank(b))) {
    if (keys.get(id) === "ptoday") isAtHead = false;
    else if (keys.get(id) === "poverdue" && !isAtHead) keys.set(id, "ptoday");
  }
}

/** With `inManualOrder`, in the list's own order and sections; else by date. `days` get a group even without todos. */
export function outline(
  held: Todo[],
  listing: Listing,
  viewContext: ViewContext,
  inManualOrder: boolean,
  days: string[],
): Group[] {
  const todos = sorted(held, listing, inManualOrder);
  const keys = new Map<string, string>();
  for (const todo of todos) keys.set(todo.id, groupKey(todo, listing, viewContext, inManualOrder));
  if (listing.view.view === "today") applyDayOrder(todos, keys, viewContext.dayOrder);
  const children = new Map<string, Todo[]>();
  const sections = ["", ...(viewContext.lists.get(listing.view.list_id ?? "")?.sections ?? [])];
  const roots = new Map<string, Todo[]>(inManualOrder ? sections.map((name) => [`s${name}`, []]) : []);
  for (const day of days) roots.set(`d${day}`, []);
  for (const todo of todos) {
    const key = keys.get(todo.id) ?? "";
    const parents = todo.parent && keys.get(todo.parent);
    // By date, a subtask with a day of its own is listed on that day.
    const isApart = parents === COMPLETED_GROUP || (parents === "pothers" && key !== COMPLETED_GROUP);
    const nested = parents === key || (parents && !isApart && (inManualOrder || !todo.due));
    const groups = nested ? children : roots;
    const under = nested ? (todo.parent ?? "") : key;
    if (!groups.get(under)?.push(todo)) groups.set(under, [todo]);
  }

  function addLines(lines: Line[], siblings: Todo[], depth: number): Line[] {
    for (const todo of siblings) {
      lines.push({ todo, depth });
      const below = children.get(todo.id);
      if (below) addLines(lines, below.sort(byOrder), depth + 1);
    }
    return lines;
  }

  function rank([key]: [string, Todo[]]): number {
    if (key[0] === "s") return sections.includes(key.slice(1)) ? sections.indexOf(key.slice(1)) : LAST;
    return LAST + 2 + PERIODS.indexOf(key.slice(1) as Period);
  }

  const direction = listing.view.status === "completed" ? -1 : 1;
  return [...roots]
    .sort((a, b) => compare(rank(a), rank(b)) || (a[0][0] === "d" ? direction * compare(a[0], b[0]) : 0))
    .map(([key, group]) => ({ kind: KINDS[key[0] as "s"], name: key.slice(1), lines: addLines([], group, 0) }));
}
