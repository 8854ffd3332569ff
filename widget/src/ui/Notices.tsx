/** What the widget says when it is not showing todos. */
import { useEffect, useState } from "preact/hooks";
import { host } from "../state/host";
import { actionOf, unsent } from "../state/outbox";
import { isFull, state, update } from "../state/store";
import { refresh } from "../state/sync";
import type { Notice } from "../state/types";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { Button, Icon, type IconName } from "./Icon";
import { pressedBottomRow } from "./keyboard";

const NOTICE_MS = 10_000;
const dismiss = () => update({ notice: undefined });
const retry = () => <Button label={t.tryAgain} onClick={() => refresh()} />;

/** Nothing is called done before the server has it. */
function wordsOf({ text, about }: Notice): string {
  const action = actionOf(about);
  if (action?.status !== "waiting") return text;
  return state.connection === "online" ? t.saving : action.stored ? t.keptOnDevice : t.notSentYet;
}

export function Warnings() {
  const sentences = new Set(state.warnings.map(messageText));
  if (!sentences.size) return null;
  return (
    <div class="warning">
      <span>{[...sentences].join(" ")}</span>
      <Button kind="bare" icon="close" label={t.dismiss} onClick={() => update({ warnings: [] })} />
    </div>
  );
}

/** The last action with its Undo, or why it failed. An error stays until it is dismissed. */
export function Toast() {
  const { notice } = state;
  const [held, setHeld] = useState(false);
  useEffect(() => {
    if (!notice) setHeld(false);
    if (!notice || notice.error || held) return;
    const timer = setTimeout(dismiss, NOTICE_MS);
    return () => clearTimeout(timer);
  }, [notice, held]);
  const hold = () => setHeld(true);
  const release = () => setHeld(false);
  return (
    <div
      class={pressedBottomRow ? "toasts raised" : "toasts"}
      role="status"
      onPointerEnter={hold}
      onPointerLeave={release}
      onFocusIn={hold}
      onFocusOut={release}
    >
      {isFull() && <Warnings />}
      {notice && (
        <div class={notice.error ? "toast error" : "toast"}>
          <span role={notice.error ? "alert" : undefined}>{wordsOf(notice)}</span>
          {notice.undo && <Button label={t.undo} onClick={notice.undo} />}
          {notice.error && <Button kind="bare" icon="close" label={t.dismiss} onClick={dismiss} />}
        </div>
      )}
    </div>
  );
}

function offlineHint(): string {
  const waiting = unsent();
  if (!waiting.length) return host.device ? t.offlineKept : t.offlineHint;
  return `${t.waitingCount(waiting.length)} ${host.device && waiting[0]?.stored ? "" : t.keepOpen}`;
}

/** Says that the todos on screen may be out of date, and what has yet to be sent. */
export function Banner() {
  const { connection, today } = state;
  if (connection === "online" || !today) return null;
  const offline = connection === "offline";
  return (
    <div class="banner" role="status">
      <Icon name={offline ? "offline" : "assignee"} />
      <span>{offline ? `${t.offline} ${offlineHint()}` : `${t.signedOut} ${t.signedOutHint}`}</span>
      {retry()}
    </div>
  );
}

export const EmptyState = ({ icon, words, canRetry }: { icon: IconName; words: string[]; canRetry?: boolean }) => (
  <div class="empty">
    <Icon name={icon} />
    <strong>{words[0]}</strong>
    <p>{words[1]}</p>
    {canRetry && retry()}
  </div>
);

export const Skeleton = () => (
  <div class="skeleton" role="progressbar" aria-label={t.loading}>
    <i />
    <i />
    <i />
  </div>
);

/** In place of todos: refused, unreachable, loading, or simply none. */
export function Placeholder() {
  const { connection, failure, listing, today } = state;
  const { query, status, view = "all", someday, filter } = listing.view;
  if (failure) return <EmptyState icon="deadline" words={[t.cannotShow, messageText(failure)]} />;
  if (listing.ready || (query && connection !== "online")) {
    const usual = filter ? "filter" : someday ? "someday" : view === "calendar" ? "upcoming" : view;
    const name = query ? "search" : status === "completed" || status === "trashed" ? status : usual;
    return <EmptyState icon={name === "all" ? "completed" : name} words={t.empty[name]} />;
  }
  if (connection === "offline")
    return <EmptyState icon="offline" words={[t.reasons.offline, t.offlineHint]} canRetry={!today} />;
  if (connection === "signedOut")
    return <EmptyState icon="assignee" words={[t.signedOut, t.signedOutHint]} canRetry={!today} />;
  return <Skeleton />;
}
