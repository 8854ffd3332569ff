/** Keeps the device's copy current, by asking every few seconds what has changed. */
import { addDays, monthOf } from "../model/dates";
import { isOpen } from "../model/status";
import type { Reply } from "../model/types";
import { isLocal } from "../model/views";
import { t } from "../text/language";
import { host } from "./host";
import { onSent, sendWaiting, settle, unsent, writeCount } from "./outbox";
import { isViewPending, openView, readEveryPage, readRelatives, readView, readWhole } from "./queries";
import { applyOverview, dropStale, mergeTodos, nextStep, revisions } from "./replica";
import { hasAllOf, listOf, listsLaterDates, todosOnScreen } from "./selectors";
import { call, failureOf } from "./server";
import { holdInPlace, isFull, readClock, state, update } from "./store";

/** A chat's stored result may be from any day. */
const STALE = "unknown";
const POLL_MS = 2_000;
/** After a longer pause the user has been away, and rows may move. */
const WATCHING_MS = 15_000;
const CARD_POLL_MS = 30_000;
/** An account with more open todos is read view by view. */
const MOST_CACHED = 20_000;
/** Up to so many lists are read one by one, and more in one go. */
const FEW_LISTS = 3;
/** How many todos' long notes and comments are kept for reading offline, and how many one call reads. */
const MOST_DETAILED = 500;
const DETAILED_AT_ONCE = 50;
/** Lists of todos give only so many characters of notes. */
const SHOWN_NOTES = 200;

let etag: string | undefined;
/** The first day of the later dates that came with `etag`. */
let etagCalendar: string | undefined;
let lastSyncAt = 0;

function forgetLostLists() {
  const lost = Object.keys(revisions).filter((id) => !listOf(id));
  dropStale(lost, Infinity);
  for (const id of lost) delete revisions[id];
  const kept = [...state.cachedLists].filter((id) => listOf(id) && !listOf(id)?.archived);
  if (kept.length < state.cachedLists.size) update({ cachedLists: new Set(kept) });
  const { list_id } = state.listing.view;
  if (!list_id || !lost.includes(list_id)) return;
  // What is typed for that list must not go to another unnoticed, so with a draft the view stays, and says why.
  if (state.draft || !isFull()) return update({ failure: { code: "list_gone" } });
  openView({});
  if (!state.notice) update({ notice: { text: t.reasons.list_gone } });
}

/** Reads afresh the lists that are new to the device, or that changed too much to be told in part. */
async function cacheLists(reset: string[]) {
  const live = state.lists.filter((list) => !list.archived);
  const copies = isFull() && live.reduce((sum, list) => sum + list.open, 0) <= MOST_CACHED;
  const wanted = copies ? live.filter(({ id }) => !state.cachedLists.has(id) || reset.includes(id)) : [];
  if (!wanted.length && !reset.length) return;
  const [step, lists] = [nextStep(), state.lists];
  for (const view of wanted.length > FEW_LISTS ? [{}] : wanted.map(({ id }) => ({ list_id: id })))
    await readEveryPage(view);
  const ids = wanted.map((list) => list.id);
  update({ cachedLists: new Set([...[...state.cachedLists].filter((id) => !reset.includes(id)), ...ids]) });
  await readView();
  dropStale(reset, step);
  for (const { id, revision } of lists) if (reset.includes(id)) revisions[id] = revision;
}

function applyDelta(reply: Reply) {
  applyOverview(reply);
  mergeTodos(reply, {});
  for (const { id, revision } of state.lists) if (!reply.reset?.includes(id)) revisions[id] = revision;
  forgetLostLists();
}

async function fillInDetails() {
  const detailed = [...state.todos.values()].filter(
    (todo) => isOpen(todo) && (todo.partial || todo.comments || (todo.notes?.length ?? 0) > SHOWN_NOTES),
  );
  const ids = detailed.slice(0, MOST_DETAILED).flatMap((todo) => (todo.partial ? todo.id : []));
  if (!ids.length) return false;
  await readWhole(ids.slice(0, DETAILED_AT_ONCE));
  settle([]);
  return ids.length > DETAILED_AT_ONCE;
}

let detailsArePending = true;

async function syncOnce() {
  await sendWaiting();
  if (unsent().length && state.connection !== "online") return;
  const writes = writeCount();
  const sent = state.actions.filter((action) => action.status === "sent");
  const isWatching = isFull() && Date.now() - lastSyncAt < WATCHING_MS;
  lastSyncAt = Date.now();
  const day = listsLaterDates() ? state.today : state.listing.view.day;
  const calendar_from = day && addDays(monthOf(day, -1), -6);
  const reply = await call("sync_todos", {
    etag: sent.length || (calendar_from && calendar_from !== etagCalendar) ? undefined : etag,
    calendar_from,
    revisions,
    as_of: state.as_of ?? STALE,
  });
  // It may be older than a write's own reply. That write asks again.
  if (writes !== writeCount()) return;
  const { view } = state.listing;
  const completed = new Map(reply.tasks?.map((todo) => [todo.id, todo.completed]));
  if (isWatching && completed.size) {
    holdInPlace(
      todosOnScreen().filter((todo) => completed.get(todo.id) === !todo.completed),
      true,
    );
  }
  if (reply.lists) applyDelta(reply);
  await cacheLists(reply.reset ?? []);
  [etag, etagCalendar] = [reply.etag, calendar_from];
  // What waits was placed among the optimistic updates of earlier actions, so those stand until it has been sent too.
  if (reply.lists || sent.length) settle(unsent().length ? [] : sent);
  if (isViewPending() || (reply.lists && (!isLocal(view) || state.failure))) await readView();
  if (reply.lists) await readRelatives();
  if (host.device && (reply.lists || detailsArePending)) detailsArePending = await fillInDetails();
}

let running: Promise<void> = Promise.resolve();
let next: Promise<void> | undefined;

/** Resolves once the server has been asked after this call. A failure shows as the state of the connection. */
export function sync(): Promise<void> {
  next ??= running.then(() => {
    next = undefined;
    running = syncOnce().catch((error) => void failureOf(error));
    return running;
  });
  return next;
}

/** After a pause, or in another mode, in which the view itself may have come to mean something else. */
export function refresh() {
  if (!state.failure || state.today) readView();
  return sync();
}

export function startPolling() {
  onSent(sync);
  function check(age: number) {
    if (!host.isVisible() || document.hidden || (!state.today && !isViewPending())) return;
    const { today } = state;
    if (today) readClock();
    if (today !== state.today && !hasAllOf(state.listing.view)) readView();
    if (Date.now() - lastSyncAt >= age) sync();
  }
  const wake = () => check(0);
  setInterval(() => check(isFull() ? POLL_MS / 2 : CARD_POLL_MS), POLL_MS);
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", wake);
  addEventListener("focus", () => check(POLL_MS));
  // What waits is sent even from a tab that is out of sight.
  addEventListener("online", () => state.today && sync());
}
