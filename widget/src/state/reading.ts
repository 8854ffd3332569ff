/** Reading from the server what the device does not have: pages of a view, a todo's details, the history. */
import type { Reply, View } from "../model/types";
import { type Feed, newFeed, searchWords, tidied, todosIn } from "../model/views";
import type { Result } from "./host";
import { nextStep, takeOverview, takeTodos } from "./replica";
import { call, failureOf, isPassing, replyOf } from "./server";
import { hasAllOf, isPlanned, world } from "./shown";
import { isFull, state, update } from "./store";

const CARD_PAGE = 50;
const PAGE = 200;
const LONGEST_PAGE = 1000;

/** Only the newest read of the view counts. */
let ticket = 0;
let lastRead: Promise<unknown> = Promise.resolve();

async function readTodos(input: object, whole = false): Promise<Reply> {
  const sentAt = nextStep();
  const reply = await call("show_todos", input);
  if (!state.today) takeOverview(reply);
  takeTodos(reply, { sentAt, whole });
  return reply;
}

export async function readEveryPage(view: View) {
  let cursor: string | undefined;
  do cursor = (await readTodos({ ...view, cursor, limit: LONGEST_PAGE })).next_cursor;
  while (cursor);
}

function takePage({ tasks = [], next_cursor: cursor, total = 0 }: Reply, earlier: Feed["found"]) {
  const found = new Map(earlier);
  for (const { id } of tasks) if (!found.has(id)) found.set(id, found.size);
  const feed = { ...state.feed, ready: true, found, cursor };
  const unloaded = cursor ? Math.max(total - todosIn(feed, { ...world(), todos: state.todos }).length, 0) : 0;
  update({ feed: { ...feed, unloaded }, failure: undefined });
}

async function readHistory(mine: number, cursor?: string) {
  const { changes = [], next_cursor } = await call("list_changes", { list_id: state.feed.view.list_id, cursor });
  if (mine !== ticket) return;
  const entries = [...(cursor ? (state.history?.entries ?? []) : []), ...changes];
  update({ history: { entries, cursor: next_cursor }, feed: { ...state.feed, ready: true }, failure: undefined });
}

async function readPage(mine: number, limit: number, cursor?: string) {
  const { view } = state.feed;
  if (view.view === "activity") return readHistory(mine, cursor);
  const query = view.query && searchWords(view.query).join(" ");
  const reply = await readTodos({ ...view, query, sort: isPlanned() ? "plan" : view.sort, cursor, limit });
  if (mine === ticket) takePage(reply, cursor ? state.feed.found : new Map());
}

let owed = false;
/** The view could not be read for want of a connection. */
export const isViewOwed = () => owed;

function reporting(mine: number, read: Promise<void>) {
  return read.catch((error) => {
    const failure = failureOf(error);
    if (mine !== ticket) return;
    if (isPassing(failure)) owed = true;
    else update({ failure });
  });
}

/** Reads the view from its start, about as far as it has been read. */
export function readView(): Promise<unknown> {
  const mine = ++ticket;
  const { feed, history } = state;
  owed = false;
  if (hasAllOf(feed.view)) {
    update({ feed: { ...feed, ready: true, cursor: undefined, unloaded: 0 }, failure: undefined });
    return Promise.resolve();
  }
  const shown = history?.entries.length ?? 0;
  const limit = Math.min(Math.max(feed.found.size, isFull() ? PAGE : CARD_PAGE), LONGEST_PAGE);
  async function read() {
    await readPage(mine, limit);
    while (mine === ticket && state.history?.cursor && state.history.entries.length < shown) {
      await readHistory(mine, state.history.cursor);
    }
  }
  lastRead = reporting(mine, read());
  return lastRead;
}

/** The next page, or as many as make `count` todos. Waits its turn behind the earlier ones. */
export function loadMore(count = 0): Promise<unknown> {
  const mine = ticket;
  async function read() {
    do {
      const cursor = state.history?.cursor ?? state.feed.cursor;
      if (!cursor || mine !== ticket) return;
      await readPage(mine, count ? LONGEST_PAGE : PAGE, cursor);
    } while (state.feed.found.size < count);
  }
  lastRead = lastRead.then(() => reporting(mine, read()));
  return lastRead;
}

export function openView(wanted: View) {
  const view = tidied(wanted);
  const closed = { failure: undefined, history: undefined, selected: undefined, reveal: undefined };
  update({ ...closed, feed: newFeed(view), browsing: false, searching: !!view.query, addingTo: "" });
  readView();
}

/** These todos with all their notes and comments. Any that the server no longer gives leave the device. */
export async function readWhole(ids: string[]) {
  const sentAt = nextStep();
  const { tasks = [], next_cursor } = await readTodos({ ids, limit: ids.length }, true);
  if (!next_cursor) takeTodos({ gone: ids.filter((id) => !tasks.some((todo) => todo.id === id)) }, { sentAt });
}

export const readSubtasks = (parent: string) => readEveryPage({ parent, status: "all" });

/** The result of the model's call, which may be months old. */
export function takeResult(result: Result) {
  ticket++;
  try {
    const reply = replyOf(result);
    const { list, ...view }: View & { list?: string } = reply.arguments ?? {};
    update({ feed: newFeed(tidied(view)) });
    // A result stored by the last release has no todos in this form; the read that follows brings them.
    if (!reply.me?.id) return;
    if (!state.today) takeOverview(reply);
    takeTodos(reply, { sentAt: 0 });
    takePage(reply, new Map());
  } catch (error) {
    update({ failure: failureOf(error) });
  }
}
