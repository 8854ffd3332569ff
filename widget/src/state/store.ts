/** All that the screen shows. What the server has confirmed stays apart from the actions that are on their way. */
import { dayOf, localMoment } from "../model/dates";
import type { Change, Entry, Failure, Overview, Todo, Todos } from "../model/types";
import { newFeed } from "../model/views";
import type { Action } from "./outbox";

export interface Notice {
  text: string;
  error?: boolean;
  undo?: () => void;
  /** The key of the action that it speaks of. */
  about?: string;
}

export interface EditorSheet {
  kind: "editor";
  id: string;
  edits?: Partial<Todo>;
  /** Each edited field as it was when the user began on it. */
  base?: Partial<Todo>;
  /** Typed, and not yet entered. */
  comment?: string;
  subtask?: string;
  /** The words of the chips that were taken back from the subtask. */
  ignored?: string[];
  back?: Sheet;
}

export type Sheet =
  | EditorSheet
  | { kind: "schedule" | "move" | "priority"; todos: Todo[]; anchor?: DOMRect; hint?: string }
  | { kind: "series"; change: Change; editor: EditorSheet }
  | { kind: "options"; listId: string; anchor: DOMRect }
  | { kind: "list"; listId?: string }
  | { kind: "emptyTrash" }
  | { kind: "share" | "delete"; listId: string }
  | { kind: "section"; listId: string; name?: string };

const overview: Overview = {
  lists: [],
  tags: [],
  assigned_to_me: 0,
  me: { id: "", name: "", has_name: false },
  timezone: "UTC",
  can_ring: true,
};

export const state = {
  fullscreen: false,
  /** The whole app is open inside the card, as the host has no fullscreen. */
  expanded: false,
  /** The most height that the host allows. */
  room: Infinity,
  ...overview,
  /** As the server last gave them. `shownTodos` has the actions on top. */
  todos: new Map() as Todos,
  /** The lists of which `todos` has every open todo. */
  copied: new Set<string>() as ReadonlySet<string>,
  actions: [] as Action[],
  feed: newFeed({}),
  history: undefined as { entries: Entry[]; cursor?: string } | undefined,
  /** How far the server's clock is ahead of this device's. */
  skew: 0,
  instant: 0,
  /** The day and the time on the user's clock. Empty until the first data arrives. */
  now: "",
  today: "",
  connection: "online" as "online" | "offline" | "signedOut",
  /** Why the view could not be read. */
  failure: undefined as Failure | undefined,
  notice: undefined as Notice | undefined,
  sheet: undefined as Sheet | undefined,
  /** What stands in the add field, and the section that it adds to. */
  draft: "",
  addingTo: "",
  /** The todo to scroll to. */
  reveal: undefined as { id: string } | undefined,
  /** Undefined outside selection mode. */
  selected: undefined as Set<string> | undefined,
  /** A narrow screen shows the lists in place of the todos. */
  browsing: false,
  /** A narrow screen shows the search field. */
  searching: false,
};

const listeners: (() => void)[] = [];
let queued = false;

export function onUpdate(listener: () => void) {
  listeners.push(listener);
}

export function update(changes: Partial<typeof state>) {
  Object.assign(state, changes);
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    for (const listener of listeners) listener();
  });
}

export const isFull = () => state.fullscreen || state.expanded;
export const closeSheet = () => update({ sheet: undefined });

export function readClock() {
  const instant = Date.now() + state.skew;
  const now = localMoment(instant, state.timezone);
  if (now !== state.now) update({ instant, now, today: dayOf(now) });
}
