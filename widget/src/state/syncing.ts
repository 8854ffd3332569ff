/** Keeps the device's copy current, by asking every few seconds what has changed. */
import { isOpen } from "../model/standing";
import type { Reply } from "../model/types";
import { isLocal } from "../model/views";
import { t } from "../text/language";
import { host } from "./host";
import { sendWaiting, settle, unsent, writesSoFar } from "./outbox";
import { isViewOwed, openView, readEveryPage, readView, readWhole } from "./reading";
import { dropUnheard, nextStep, revisions, takeOverview, takeTodos } from "./replica";
import { call, failureOf } from "./server";
import { hasAllOf, listOf } from "./shown";
import { isFull, readClock, state, update } from "./store";

const POLL_MS = 2_000;
const CARD_POLL_MS = 30_000;
/** An account with more open todos is read view by view. */
const MOST_COPIED = 20_000;
/** Up to so many lists are read one by one, and more in one go. */
const FEW_LISTS = 3;
/** How many todos' long notes and comments are kept for reading offline, and how many one call reads. */
const MOST_DETAILED = 500;
const DETAILED_AT_ONCE = 50;
/** Lists of todos give only so many characters of notes. */
const SHOWN_NOTES = 200;

let stamp: string | undefined;
let lastAsked = 0;

function forgetLostLists() {
  const lost = Object.keys(revisions).filter((id) => !listOf(id));
  dropUnheard(lost, Infinity);
  for (const id of lost) delete revisions[id];
  const kept = [...state.copied].filter((id) => listOf(id) && !listOf(id)?.archived);
  if (kept.length < state.copied.size) update({ copied: new Set(kept) });
  const { list_id } = state.feed.view;
  if (!list_id || !lost.includes(list_id)) return;
  // What is typed for that list must not go to another unnoticed, so with a draft the view stays, and says why.
  if (state.draft || !isFull()) return update({ failure: { code: "list_gone" } });
  openView({});
  if (!state.notice) update({ notice: { text: t.reasons.list_gone } });
}

/** Reads afresh the lists that are new to the device, or that changed too much to be told in part. */
async function copyLists(reset: string[]) {
  const live = state.lists.filter((list) => !list.archived);
  const copies = isFull() && live.reduce((sum, list) => sum + list.open, 0) <= MOST_COPIED;
  const wanted = copies ? live.filter(({ id }) => !state.copied.has(id) || reset.includes(id)) : [];
  if (!wanted.length && !reset.length) return;
  const [step, lists] = [nextStep(), state.lists];
  for (const view of wanted.length > FEW_LISTS ? [{}] : wanted.map(({ id }) => ({ list_id: id })))
    await readEveryPage(view);
  const ids = wanted.map((list) => list.id);
  update({ copied: new Set([...[...state.copied].filter((id) => !reset.includes(id)), ...ids]) });
  await readView();
  dropUnheard(reset, step);
  for (const { id, revision } of lists) if (reset.includes(id)) revisions[id] = revision;
}

function takeChanges(reply: Reply) {
  takeOverview(reply);
  takeTodos(reply, {});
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

let detailsOwed = true;

async function askOnce() {
  await sendWaiting();
  if (unsent().length && state.connection !== "online") return;
  const writes = writesSoFar();
  const sent = state.actions.filter((action) => action.status === "sent");
  lastAsked = Date.now();
  const reply = await call("sync_todos", { stamp: sent.length ? undefined : stamp, revisions });
  // It may be older than a write's own reply. That write asks again.
  if (writes !== writesSoFar()) return;
  const { view } = state.feed;
  if (reply.lists) takeChanges(reply);
  await copyLists(reply.reset ?? []);
  stamp = reply.stamp;
  // What waits was placed among the guesses of earlier actions, so those stand until it has been sent too.
  if (reply.lists || sent.length) settle(unsent().length ? [] : sent);
  if (isViewOwed() || (reply.lists && (!isLocal(view) || state.failure))) await readView();
  if (host.device && (reply.lists || detailsOwed)) detailsOwed = await fillInDetails();
}

let running: Promise<void> = Promise.resolve();
let next: Promise<void> | undefined;

/** Resolves once the server has been asked after this call. A failure shows as the state of the connection. */
export function sync(): Promise<void> {
  next ??= running.then(() => {
    next = undefined;
    running = askOnce().catch((error) => void failureOf(error));
    return running;
  });
  return next;
}

/** After a pause, or in another mode, in which the view itself may have come to mean something else. */
export function refresh() {
  if (!state.failure || state.today) readView();
  return sync();
}

export function keepCurrent() {
  function check(age: number) {
    if (!host.inSight() || document.hidden || (!state.today && !isViewOwed())) return;
    const { today } = state;
    if (today) readClock();
    if (today !== state.today && !hasAllOf(state.feed.view)) readView();
    if (Date.now() - lastAsked >= age) sync();
  }
  const wake = () => check(0);
  setInterval(() => check(isFull() ? POLL_MS / 2 : CARD_POLL_MS), POLL_MS);
  document.addEventListener("visibilitychange", wake);
  addEventListener("pageshow", wake);
  addEventListener("focus", () => check(POLL_MS));
  // What waits is sent even from a tab that is out of sight.
  addEventListener("online", () => state.today && sync());
}
