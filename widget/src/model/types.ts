/** What the tools send and take. Field names are the tools' own. */
import type { AppTask, ErrorCode, LimitName, Task, Verb } from "./todo.generated";

export const PRIORITIES = ["high", "medium", "low"] as const;
/** The most todos that one call adds. */
export const MOST_ADDED = 200;
/** The most todos that one change names. */
export const MOST_CHANGED = 5000;

export interface Todo extends AppTask {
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
  members: Member[];
  invitations?: { id: string; role: Role; expires: string }[];
}

/** The arguments of `show_todos`. The one view that it does not know is "activity". */
export interface View {
  view?: "today" | "upcoming" | "all" | "activity";
  list_id?: string;
  tags?: string[];
  assignee?: string;
  query?: string;
  ids?: string[];
  status?: "open" | "all" | "completed" | "trashed";
  parent?: string;
  sort?: "due" | "plan" | "newest";
}

export interface Deed {
  verb: Verb;
  count: number;
  titles: string[];
  fields?: string[];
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
  parts: { list?: string; list_id?: string; did?: Deed[] }[];
}

/** Why something was not done. The last three codes are the widget's own. */
export interface Failure {
  code: ErrorCode | "offline" | "failed" | "too_old";
  name?: string;
  title?: string;
  fields?: string[];
  limit?: LimitName;
  most?: number;
}

/** What `sync_todos` knows of the account besides its todos. */
export interface Overview {
  lists: List[];
  tags: { name: string; open: number }[];
  assigned_to_me: number;
  me: { id: string; name: string; has_name: boolean };
  timezone: string;
  /** Whether a reminder has a device or an email address to go to. */
  can_ring: boolean;
}

/** A result's `structuredContent` and `_meta.duebook`, as one. */
export interface Reply extends Partial<Overview> {
  tasks?: Todo[];
  total?: number;
  next_cursor?: string;
  now?: string;
  change?: string;
  replayed?: boolean;
  link?: string;
  arguments?: View;
  changes?: Entry[];
  stamp?: string;
  gone?: string[];
  reset?: string[];
}

/** An item of `update_todos`, without the todos that it names. */
export type Change = Partial<Omit<Task, "comments">> & {
  list_id?: string;
  status?: "open" | "completed" | "cancelled" | "skipped" | "restored";
  add_tags?: string[];
  remove_tags?: string[];
  clear?: string[];
  after?: string;
  series?: boolean;
  comment?: string;
  snooze?: string;
  was?: Record<string, unknown>;
};
