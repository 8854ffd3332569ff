/** Which todos a view holds. Most views are worked out on the device, so they open at once and offline. */
import { fieldOn } from "./calendar";
import { daysOf, isForToday, isOpen, isSomeday } from "./status";
import { TEXT_FIELDS } from "./todo.generated";
import type { List, Todo, Todos, View } from "./types";

/** One opening of a view. */
export interface Listing {
  view: View;
  /** False until there is something to show, even if that is nothing. */
  ready: boolean;
  /** The ids that the server has given for it, each with its place. */
  found: Map<string, number>;
  cursor?: string;
  /** How many todos lie beyond the cursor. */
  unloaded: number;
  /** Ticked or unticked here. These hold their place, so that no row moves under a finger.
   * One that stays among the completed has the day on which it was completed. */
  ticked: Map<string, string | undefined>;
  /** Added here, oldest first. */
  added: string[];
}

export const newListing = (view: View, ready = false): Listing => ({
  view,
  ready,
  found: new Map(),
  unloaded: 0,
  ticked: new Map(),
  added: [],
});

/** Without the arguments that say nothing, which models pad their calls with. */
export const normalizedView = (view: View): View =>
  Object.fromEntries(
    Object.entries(view)
      .filter(([name, value]) => value && value.length !== 0 && !(name === "view" && value === "all"))
      .sort(([a], [b]) => (a < b ? -1 : 1)),
  );

export const viewKey = ({ sort, day, ...view }: View) => JSON.stringify(normalizedView(view));

/** The server alone can tell what is in the others. */
export function isLocal({ view, list_id, tags, assignee, sort, day, someday, ...others }: View): boolean {
  const isOfTodos = view !== "activity" && view !== "report";
  return isOfTodos && sort !== "newest" && (assignee ?? "me") === "me" && !Object.keys(others).length;
}

/** The inline card cannot show these. */
export const needsFullApp = ({ view }: View) => view === "activity" || view === "calendar" || view === "report";

export const isWholeList = (view: View) => !!view.list_id && viewKey(view) === viewKey({ list_id: view.list_id });

export const folded = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
export const bareTag = (tag: string) => tag.replace(/^[#＃@]+(?=.)/, "");
export const tagKey = (tag: string) => folded(bareTag(tag));

/** Rows show a tag with its #, so people search for it with one. */
export const searchWords = (query: string) => query.trim().split(/\s+/).map(bareTag);

export interface ViewContext {
  todos: Todos;
  lists: ReadonlyMap<string, List>;
  today: string;
  myId: string;
  dayOrder: string[];
}

function searchTest(query: string) {
  const words = searchWords(query).map(folded);
  return (todo: Todo) => {
    const text = folded([todo.title, todo.notes, todo.tags, ...TEXT_FIELDS.map((name) => todo[name])].flat().join(" "));
    return words.every((word) => text.includes(word));
  };
}

export function todosIn({ view, found, ticked }: Listing, viewContext: ViewContext): Todo[] {
  const { lists, today, myId } = viewContext;
  const key = viewKey(view);
  const local = isLocal(view);
  const history = key === viewKey({ status: "completed" });
  const search = view.query && key === viewKey({ query: view.query, status: "all" }) && searchTest(view.query);
  const tags = view.tags?.map(tagKey);
  const trash = view.status === "trashed";
  const wholeTrash = key === viewKey({ status: "trashed" });

  function holds(todo: Todo): boolean {
    if (!!todo.trashed !== trash) return false;
    if (wholeTrash) return true;
    if (history) return todo.completed || ticked.has(todo.id);
    if (view.list_id && todo.list_id !== view.list_id) return false;
    if (!local && (found.has(todo.id) || (ticked.has(todo.id) && !view.query))) return true;
    const list = lists.get(todo.list_id);
    if (!list || (list.archived && !view.list_id)) return false;
    if (!local) return !!search && search(todo);
    if (!isOpen(todo) && !ticked.has(todo.id) && (view.view || view.someday || todo.completed_on !== today))
      return false;
    if (view.assignee && todo.assignee_id !== myId) return false;
    if (tags && !tags.every((tag) => todo.tags?.some((own) => tagKey(own) === tag))) return false;
    if (view.someday && !isSomeday(todo, viewContext.todos)) return false;
    if (view.view === "calendar") return !!fieldOn(todo, view.day);
    if (view.view === "today") return isForToday(todo, viewContext.todos, today);
    return view.view !== "upcoming" || (daysOf(todo).at(-1) ?? "") > today;
  }

  const held: Todo[] = [];
  for (const todo of viewContext.todos.values()) if (holds(todo)) held.push(todo);
  return held;
}
