/** What the widget says when it is not showing todos. */
import { useEffect, useState } from "preact/hooks";
import { host } from "../state/host";
import { actionOf, unsent } from "../state/outbox";
import { type Notice, state, update } from "../state/store";
import { refresh } from "../state/syncing";
import { t } from "../text/language";
import { reasonFor } from "../text/reasons";
import { Button, Icon, type IconName } from "./Icon";

const NOTICE_MS = 10_000;
const dismiss = () => update({ notice: undefined });
const retry = () => <Button label={t.tryAgain} onClick={() => refresh()} />;

/** Nothing is called done before the server has it. */
function wordsOf({ text, about }: Notice): string {
  const action = actionOf(about);
  if (action?.status !== "waiting") return text;
  return state.connection === "online" ? t.saving : action.stored ? t.keptOnDevice : t.notSentYet;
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
      class="toasts"
      role="status"
      onPointerEnter={hold}
      onPointerLeave={release}
      onFocusIn={hold}
      onFocusOut={release}
    >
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

export const Message = ({ icon, words, canRetry }: { icon: IconName; words: string[]; canRetry?: boolean }) => (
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
  const { connection, failure, feed, today } = state;
  const { query, status, view = "all" } = feed.view;
  if (failure) return <Message icon="deadline" words={[t.cannotShow, reasonFor(failure)]} />;
  if (feed.ready || (query && connection !== "online")) {
    const name = query ? "search" : status === "completed" || status === "trashed" ? status : view;
    return <Message icon={name === "all" ? "completed" : name} words={t.empty[name]} />;
  }
  if (connection === "offline")
    return <Message icon="offline" words={[t.reasons.offline, t.offlineHint]} canRetry={!today} />;
  if (connection === "signedOut")
    return <Message icon="assignee" words={[t.signedOut, t.signedOutHint]} canRetry={!today} />;
  return <Skeleton />;
}
