/**
 * Every change to todos is an action. It shows at once, waits on the device, and is sent in its turn.
 * Its key lets it be sent again after any failure, as the server applies a key once.
 */
import { same } from "../model/change";
import { reversed } from "../model/optimistic";
import type { Message, Reply, Todo } from "../model/types";
import { t } from "../text/language";
import { host } from "./host";
import { tellModel } from "./model-context";
import { mergeTodos, snapshot } from "./replica";
import { sectionsOf, shownTodos, viewContext } from "./selectors";
import { call, failureOf, isTransient } from "./server";
import { readClock, state, update, warn } from "./store";
import type { Action, Intent, Notice } from "./types";

/** The server forgets a key after 30 days. */
const KEY_LIFE_MS = 30 * 86_400_000;

/** What the server answered to the actions of this page: the change that each made, if any. */
const changes = new Map<string, string | undefined>();
let writes = 0;
let lastMadeAt = 0;
let sending: Promise<void> | undefined;
let afterSending = () => {};

export function onSent(listener: () => void) {
  afterSending = listener;
}

export const randomId = (length: number) =>
  String.fromCharCode(...crypto.getRandomValues(new Uint8Array(length)).map((byte) => 97 + (byte % 26)));

export const actionOf = (key?: string) => state.actions.find((action) => action.key === key);
export const unsent = () => state.actions.filter((action) => action.status === "waiting");
/** Changes whenever a write is sent or answered. */
export const writeCount = () => writes;

function revise(key: string, more: Partial<Action>) {
  update({ actions: state.actions.map((action) => (action.key === key ? { ...action, ...more } : action)) });
}

/** A device that is full or forbids storage leaves the action unmarked, and the screen says so. */
function store(key: string) {
  const action = actionOf(key);
  const mark = () => actionOf(key)?.stored || revise(key, { stored: true });
  if (action) host.device?.saveAction({ ...action, stored: true }).then(mark, () => {});
}

export function discard(key: string) {
  changes.set(key, changes.get(key));
  update({ actions: state.actions.filter((action) => action.key !== key) });
  host.device?.dropAction(key).catch(() => {});
}

/** The device's copy now holds all that these actions did. */
export function settle(sent: Action[]) {
  const keys = sent.map((action) => action.key);
  if (keys.length) update({ actions: state.actions.filter(({ key }) => !keys.includes(key)) });
  // Not in the frame that shows the change.
  if (host.device) setTimeout(() => host.device?.saveSnapshot(snapshot(), keys).catch(() => {}), 50);
}

export function perform(intent: Intent, reword?: Notice["reword"]) {
  readClock();
  lastMadeAt = Math.max(Date.now(), lastMadeAt + 1);
  const key = randomId(24);
  const action: Action = {
    ...intent,
    key,
    account: state.me.id,
    day: state.today,
    madeAt: lastMadeAt,
    status: "waiting",
  };
  const back = reversed(intent.patches, shownTodos());
  const sections = Object.fromEntries(Object.keys(intent.sections ?? {}).map((id) => [id, sectionsOf(id)]));
  const dayOrder = intent.dayOrder && viewContext().dayOrder;
  const undo = () =>
    perform({
      tool: "undo",
      input: { change: changes.get(key) },
      undoes: key,
      patches: back,
      sections,
      dayOrder,
      subject: t.undo,
      done: t.undone,
    });
  const notice: Notice = { text: intent.done, about: key, reword, undo: intent.undoes ? undefined : undo };
  update({ actions: [...state.actions, action], notice, warnings: [] });
  store(key);
  sendWaiting().then(afterSending);
}

/** What an action expects of each todo, by id. */
const preconditionsOf = ({ changes = [], was = {} }: Action["input"]) => [
  ...Object.entries(was),
  ...changes.map(({ id = "", was = {} }) => [id, was] as const),
];

/** Later actions were made on this one's optimistic update. They now learn its real outcome. */
function rebaseLaterActions({ key, patches }: Action, { change, tasks = [] }: Reply) {
  for (const later of unsent()) {
    const input = later.undoes === key ? { change } : structuredClone(later.input);
    for (const [id, was] of preconditionsOf(input)) {
      const [patch, saved] = [patches[id], tasks.find((todo) => todo.id === id)];
      for (const field of patch && saved ? Object.keys(was) : []) {
        const isCut = field === "notes" && saved?.more_notes;
        if ((patch?.id || field in (patch ?? {})) && !isCut) was[field] = saved?.[field as keyof Todo] ?? null;
      }
    }
    if (same(input, later.input)) continue;
    revise(later.key, { input });
    store(later.key);
  }
}

function confirm(action: Action, reply: Reply) {
  const { key } = action;
  changes.set(key, reply.change);
  mergeTodos(reply, { written: true });
  revise(key, { status: "sent" });
  rebaseLaterActions(action, reply);
  store(key);
  const isTick = action.input.changes?.some(({ status }) => status);
  warn(reply.warnings, isTick);
  if (reply.change) tellModel(action.tool, action.input, reply);
  const { notice } = state;
  if (notice?.about === key) {
    update({
      notice: { text: notice.reword?.(reply) ?? notice.text, undo: reply.change ? notice.undo : undefined },
    });
  }
}

function refuse({ key }: Action, failure: Message) {
  revise(key, { status: "refused", failure });
  store(key);
  if (state.notice?.about === key) update({ notice: undefined });
}

export function retry({ key }: Action) {
  revise(key, { status: "waiting", failure: undefined, madeAt: Date.now() });
  store(key);
  sendWaiting().then(afterSending);
}

/** False if it has to wait. */
async function send(action: Action): Promise<boolean> {
  const { tool, input, key, day, account, undoes, madeAt } = action;
  if (undoes && !input.change) {
    // What it takes back did nothing.
    discard(key);
    if (actionOf(undoes)?.status === "refused") discard(undoes);
  } else if (Date.now() - madeAt > KEY_LIFE_MS) refuse(action, { code: "too_old" });
  else {
    const at = new Date(madeAt + state.skew).toISOString();
    writes++;
    try {
      confirm(action, await call(tool, input, { account, key, day, at }));
    } catch (error) {
      const failure = failureOf(error);
      if (isTransient(failure)) return false;
      refuse(action, failure);
    } finally {
      writes++;
    }
  }
  return true;
}

/** Takes up what another tab, or an earlier visit, left on the device. */
export function restoreActions(found: Action[]) {
  const others = found.filter(({ key }) => !actionOf(key) && !changes.has(key));
  if (others.length) update({ actions: [...state.actions, ...others].sort((a, b) => a.madeAt - b.madeAt) });
}

async function sendInOrder() {
  const left = (await host.device?.readActions().catch(() => [])) ?? [];
  restoreActions(left.filter((action) => action.status === "waiting"));
  for (let [action] = unsent(); action && (await send(action)); ) [action] = unsent();
}

export function sendWaiting(): Promise<void> {
  sending ??= (host.device?.withLock(sendInOrder) ?? sendInOrder()).finally(() => {
    sending = undefined;
  });
  return sending;
}
