/** All that the screen shows. What the server has confirmed stays apart from the actions that are on their way. */
import { dayOf, localMoment } from "../model/dates";
import type { Entry, Message, Overview, Todo, Todos } from "../model/types";
import { newListing } from "../model/views";
import type { Action, Notice, QuestionSheet, Sheet } from "./types";

const overview: Overview = {
  lists: [],
  deleted_lists: {},
  tags: [],
  assigned_to_me: 0,
  me: { id: "", name: "", has_name: false },
  timezone: "UTC",
  day_order: [],
  filters: [],
  timer: null,
  later: {},
};

export const state = {
  fullscreen: false,
  /** The whole app is open inside the card, as the host has no fullscreen. */
  expanded: false,
  /** The most height that the host allows. */
  room: Infinity,
  /** A narrow screen shows one pane at a time, and a wide one the editor beside the list. */
  width: "medium" as "narrow" | "medium" | "wide",
  ...overview,
  /** What is folded, and how views are laid out, on this device. */
  preferences: {} as Record<string, boolean>,
  /** The ids that each saved filter last gave. */
  filterResults: {} as Record<string, string[]>,
  /** As the server last gave them. `shownTodos` has the actions on top. */
  todos: new Map() as Todos,
  /** The lists of which `todos` has every open todo. */
  cachedLists: new Set<string>() as ReadonlySet<string>,
  actions: [] as Action[],
  listing: newListing({}),
  history: undefined as { entries: Entry[]; cursor?: string } | undefined,
  /** How far the server's clock is ahead of this device's. */
  skew: 0,
  instant: 0,
  /** The day and the time on the user's clock. Empty until the first data arrives. */
  now: "",
  today: "",
  connection: "online" as "online" | "offline" | "signedOut",
  /** Why the view could not be read. */
  failure: undefined as Message | undefined,
  notice: undefined as Notice | undefined,
  /** They stay until they are dismissed, or the user does something else. */
  warnings: [] as Message[],
  sheet: undefined as Sheet | undefined,
  /** What stands in the add field, and the section that it adds to. */
  draft: "",
  addingTo: "",
  /** The notes of the todo in the add field, when another app shared it. */
  draftNotes: "",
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

/** These are about how reminders are set up, so they would come with every time that is set. */
const CANNOT_RING = ["server_cannot_ring", "nothing_can_ring"];
let saidCannotRing = false;

export function warn(given: Message[] = [], isTick = false) {
  const more = given.filter(({ code }) => {
    if (!CANNOT_RING.includes(code)) return true;
    if (isTick || saidCannotRing) return false;
    saidCannotRing = true;
    return true;
  });
  if (more.length) update({ warnings: [...state.warnings, ...more] });
}

export const ask = (title: string, hint: string, answers: QuestionSheet["answers"]) =>
  update({
    sheet: { kind: "question", title, hint, answers, back: state.sheet?.kind === "options" ? undefined : state.sheet },
  });
/** The editor that is open, also behind a question. */
export const openedEditor = (sheet = state.sheet?.kind === "question" ? state.sheet.back : state.sheet) =>
  sheet?.kind === "editor" ? sheet : undefined;
export const closeSheet = () => update({ sheet: undefined });

/** Ticked or unticked, these stay where they are until the view is left, so that no row moves under a finger. */
export function holdInPlace(todos: Todo[], amongCompleted: boolean) {
  const places = todos.map(({ id, completed_on }) => [id, amongCompleted ? completed_on : undefined] as const);
  const ticked = new Map([...places, ...state.listing.ticked]);
  if (todos.length) update({ listing: { ...state.listing, ticked } });
}

export function readClock() {
  const instant = Date.now() + state.skew;
  const now = localMoment(instant, state.timezone);
  if (now !== state.now) update({ instant, now, today: dayOf(now) });
}
