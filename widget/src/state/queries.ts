/** Reading from the server what the device does not have: pages of a view, a todo's details, the history. */
import { addDays, dayOf, monthOf } from "../model/dates";
import type { Reply, Todo, View } from "../model/types";
import { type Listing, newListing, normalizedView, searchWords, todosIn } from "../model/views";
import type { Result } from "./host";
import { settle } from "./outbox";
import { applyOverview, hasNewerThan, mergeTodos, nextStep } from "./replica";
import { hasAllOf, isInManualOrder, localTodos, viewContext } from "./selectors";
import { call, failureOf, isTransient, replyOf } from "./server";
import { isFull, state, update } from "./store";

const CARD_PAGE = 50;
const PAGE = 200;
const LONGEST_PAGE = 1000;

/** Only the newest read of the view counts. */
let latestRequest = 0;
let lastRead: Promise<unknown> = Promise.resolve();

async function readTodos(input: object, whole = false): Promise<Reply> {
  const sentAt = nextStep();
  const reply = await call("show_todos", input);
  if (!state.today) applyOverview(reply);
  mergeTodos(reply, { sentAt, whole });
  return reply;
}

export async function readEveryPage(view: View & { due_from?: string; due_to?: string }) {
  let cursor: string | undefined;
  do cursor = (await readTodos({ ...view, cursor, limit: LONGEST_PAGE })).next_cursor;
  while (cursor);
}

function applyPage({ tasks = [], next_cursor: cursor, total = 0 }: Reply, earlier: Listing["found"]) {
  const found = new Map(earlier);
  for (const { id } of tasks) if (!found.has(id)) found.set(id, found.size);
  const { view, ticked, found: before } = state.listing;
  if (view.filter) {
    update({ filterResults: { ...state.filterResults, [view.filter]: [...found.keys()] } });
    settle([]);
  }
  for (const [id, place] of before) if (ticked.has(id) && !found.has(id)) found.set(id, place - 0.5);
  const listing = { ...state.listing, ready: true, found, cursor };
  const unloaded = cursor ? Math.max(total - todosIn(listing, { ...viewContext(), todos: localTodos() }).length, 0) : 0;
  update({ listing: { ...listing, unloaded }, failure: undefined });
}

async function readHistory(request: number, cursor?: string) {
  const { changes = [], next_cursor } = await call("list_changes", { list_id: state.listing.view.list_id, cursor });
  if (request !== latestRequest) return;
  const entries = [...(cursor ? (state.history?.entries ?? []) : []), ...changes];
  update({ history: { entries, cursor: next_cursor }, listing: { ...state.listing, ready: true }, failure: undefined });
}

async function readPage(request: number, limit: number, cursor?: string) {
  const { view } = state.listing;
  if (view.view === "activity") return readHistory(request, cursor);
  if (view.view === "report") return;
  if (view.day)
    return readEveryPage({ due_from: addDays(monthOf(view.day), -6), due_to: addDays(monthOf(view.day, 1), 6) });
  const query = view.query && searchWords(view.query).join(" ");
  const reply = await readTodos({ ...view, query, sort: isInManualOrder() ? "plan" : view.sort, cursor, limit });
  if (request === latestRequest) applyPage(reply, cursor ? state.listing.found : new Map());
  await readRelatives();
}

let viewIsPending = false;
/** The view could not be read for want of a connection. */
export const isViewPending = () => viewIsPending;

function reporting(request: number, read: Promise<void>) {
  return read.catch((error) => {
    const failure = failureOf(error);
    if (request !== latestRequest) return;
    if (isTransient(failure)) viewIsPending = true;
    else update({ failure });
  });
}

/** Reads the view from its start, about as far as it has been read. */
export function readView(): Promise<unknown> {
  const request = ++latestRequest;
  const { listing, history } = state;
  viewIsPending = false;
  if (hasAllOf(listing.view)) {
    update({ listing: { ...listing, ready: true, cursor: undefined, unloaded: 0 }, failure: undefined });
    return Promise.resolve();
  }
  const shown = history?.entries.length ?? 0;
  const limit = Math.min(Math.max(listing.found.size, isFull() ? PAGE : CARD_PAGE), LONGEST_PAGE);
  async function read() {
    await readPage(request, limit);
    while (request === latestRequest && state.history?.cursor && state.history.entries.length < shown) {
      await readHistory(request, state.history.cursor);
    }
  }
  lastRead = reporting(request, read());
  return lastRead;
}

/** The next page, or as many as make `count` todos. Waits its turn behind the earlier ones. */
export function loadMore(count = 0): Promise<unknown> {
  const request = latestRequest;
  async function read() {
    do {
      const cursor = state.history?.cursor ?? state.listing.cursor;
      if (!cursor || request !== latestRequest) return;
      await readPage(request, count ? LONGEST_PAGE : PAGE, cursor);
    } while (state.listing.found.size < count);
  }
  lastRead = lastRead.then(() => reporting(request, read()));
  return lastRead;
}

export function openView(wanted: View) {
  const view = normalizedView(
    wanted.view === "calendar"
      ? { ...wanted, day: wanted.day ?? (state.today || dayOf(new Date().toISOString())) }
      : wanted,
  );
  const last =
    view.filter && Object.hasOwn(state.filterResults, view.filter) ? state.filterResults[view.filter] : undefined;
  const listing = { ...newListing(view, !!last), found: new Map(last?.map((id, place) => [id, place])) };
  const closed = { failure: undefined, history: undefined, selected: undefined, reveal: undefined };
  update({ ...closed, listing, browsing: false, searching: !!view.query, addingTo: "" });
  readView();
}

/** These todos with all their notes and comments. Any that the server no longer gives leave the device. */
export async function readWhole(ids: string[]) {
  const sentAt = nextStep();
  const { tasks = [], next_cursor } = await readTodos({ ids, limit: ids.length }, true);
  if (!next_cursor) mergeTodos({ gone: ids.filter((id) => !tasks.some((todo) => todo.id === id)) }, { sentAt });
}

/** A long thread takes several replies, from its end to its start. */
export async function readEveryComment(id: string): Promise<void> {
  const sentAt = nextStep();
  let todo: Todo | undefined;
  let cursor: string | undefined;
  do {
    const { tasks: [page] = [], next_cursor }: Reply = await call("list_todos", { ids: [id], cursor });
    todo = page && { ...page, comments: [...(page.comments ?? []), ...(todo?.comments ?? [])] };
    cursor = next_cursor;
  } while (todo && cursor);
  // A shorter read has overtaken this one, which would be dropped.
  if (todo && hasNewerThan(sentAt, id)) return readEveryComment(id);
  if (todo) mergeTodos({ tasks: [todo] }, { sentAt, whole: true });
}

const notFound = new Set<string>();

/** The parents and blockers that the device lacks, as a todo's status depends on them. */
export async function readRelatives(): Promise<void> {
  const relatives = [...state.todos.values()].flatMap(({ parent, blocker_ids = [], list_id }) =>
    (state.cachedLists.has(list_id) ? [] : blocker_ids).concat(parent ?? []),
  );
  const ids = [...new Set(relatives)].filter((id) => !state.todos.has(id) && !notFound.has(id)).slice(0, PAGE);
  if (!ids.length) return;
  await readWhole(ids);
  for (const id of ids) if (!state.todos.has(id)) notFound.add(id);
  return readRelatives();
}

export const readSubtasks = (parent: string) => readEveryPage({ parent, status: "all" });

/** The result of the model's call, which may be months old. */
export function applyToolResult(result: Result) {
  latestRequest++;
  try {
    const reply = replyOf(result);
    const { list, ...view }: View & { list?: string } = reply.arguments ?? {};
    update({ listing: newListing(normalizedView(view)) });
    // An old chat's result may have no todos in this form; the read that follows brings them.
    if (!reply.me?.id) return;
    if (!state.today) applyOverview(reply);
    mergeTodos(reply, { sentAt: 0 });
    applyPage(reply, new Map());
  } catch (error) {
    update({ failure: failureOf(error) });
  }
}
