/** What the tools send and take. Field names are the tools' own. */
import type { AppTask, Verb } from "./todo.generated";

export const PRIORITIES = ["high", "medium", "low"] as const;
/** In `notify_ids`, in place of the members. */
export const EVERYONE = "everyone";
/** The most todos that one call adds. */
export const MOST_ADDED = 200;
/** The most todos that one change names. */
export const MOST_CHANGED = 5000;

/** The replica holds times as instants. On their way to the screen, `localTodo` puts them on the user's clock. */
export interface Todo extends AppTask {
  /** Derived: the instant of a timed due, and the day of `completed_at`. */
  due_at?: string;
  completed_on?: string;
  /** Derived: its list's start, which holds it as a parent's does. */
  list_start?: string;
  /** Set by the widget while it may lack some of the notes or comments. */
  partial?: boolean;
}

export type Todos = ReadonlyMap<string, Todo>;
export type Role = "owner" | "editor" | "viewer";

export interface Member {
  id: string;
  name: string;
  role: Role;
}

export interface List {
  id: string;
  name: string;
  open: number;
  role: Role;
  revision: number;
  inbox?: boolean;
  archived?: boolean;
  muted?: boolean;
  start?: string;
  folder?: string;
  notes?: string;
  done?: number;
  members: Member[];
  /** Their names by id, for what they did. */
  former_members?: Record<string, string>;
  sections?: string[];
  invitations?: { id: string; role: Role; expires: string }[];
}

/** The arguments of `show_todos`. It does not know the last three views, nor `day`. */
export interface View {
  view?: "today" | "upcoming" | "all" | "activity" | "calendar" | "report";
  /** The day that is chosen in the calendar. */
  day?: string;
  someday?: boolean;
  filter?: string;
  list_id?: string;
  tags?: string[];
  assignee?: string;
  query?: string;
  ids?: string[];
  status?: "open" | "all" | "completed" | "trashed";
  parent?: string;
  sort?: "due" | "plan" | "newest";
}

export interface HistoryEvent {
  verb: Verb;
  count: number;
  titles: string[];
  fields?: string[];
  /** Of the todos that `titles` names. */
  ids?: string[];
  values?: ValueChange[];
}

export interface ValueChange {
  title: string;
  field: string;
  old: unknown;
  new: unknown;
}

export interface ReportRow {
  name: string;
  completed: number;
  spent: number;
}

/** A change in the history. */
export interface Entry {
  change: string;
  when: string;
  by: string;
  own?: boolean;
  assistant?: string;
  is_undo?: boolean;
  undone?: boolean;
  can_undo?: boolean;
  summary: string;
  parts: { list?: string; list_id?: string; did?: HistoryEvent[] }[];
}

/** An error or a warning. The server words its own, and the widget the few that it raises itself. */
export interface Message {
  code: string;
  text?: { en: string; zh: string };
  fields?: string[];
}

export interface SavedFilter {
  name: string;
  /** As the server stores it. These are the conditions that the app's form has; an assistant can set others. */
  where?: {
    query?: string;
    list?: { id: string };
    tags?: string[];
    /** A number counts days from today. */
    due_to?: unknown;
    priority?: string;
    max_minutes?: number;
    /** A member's id, or "me". */
    assignee?: string;
    mine?: boolean;
    status?: string;
  };
}

/** What `sync_todos` knows of the account besides its todos. */
export interface Overview {
  lists: List[];
  /** Their names by id, for the trash. */
  deleted_lists: Record<string, string>;
  tags: { name: string; open: number }[];
  assigned_to_me: number;
  me: { id: string; name: string; has_name: boolean };
  timezone: string;
  /** The ids of the todos that the user has put first in Today. */
  day_order: string[];
  filters: SavedFilter[];
  timer: { todo_id: string; started_at: string } | null;
  /** The later dates of repeats, by id, around the month that the calendar last showed. */
  later: Record<string, string[]>;
  /** The day and zone for which the server last counted missed dates and streaks. */
  as_of?: string;
}

/** A result's `structuredContent` and `_meta.duebook`, as one. */
export interface Reply extends Partial<Overview> {
  tasks?: Todo[];
  total?: number;
  next_cursor?: string;
  now?: string;
  change?: string;
  warnings?: Message[];
  link?: string;
  arguments?: View;
  changes?: Entry[];
  etag?: string;
  gone?: string[];
  reset?: string[];
  rows?: ReportRow[];
  completed?: number;
  spent?: number;
}

/** An item of `update_todos`, without the todos that it names. */
export type Change = Partial<Omit<AppTask, "comments">> & {
  status?: "open" | "completed" | "cancelled" | "skipped" | "restored";
  add_tags?: string[];
  remove_tags?: string[];
  clear?: string[];
  after?: string;
  series?: boolean;
  comment?: string;
  snooze?: string;
  on?: string;
  add_subtasks?: object[];
  was?: Record<string, unknown>;
};
