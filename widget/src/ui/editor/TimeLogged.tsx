/** Time that was spent on a todo: its total, the timer, and logging by hand. */
import { useEffect, useRef, useState } from "preact/hooks";
import { isOpen } from "../../model/status";
import type { Todo } from "../../model/types";
import { openEditor } from "../../state/editing";
import { setTimer } from "../../state/list-actions";
import { shownTodos } from "../../state/selectors";
import { openedEditor, state } from "../../state/store";
import { logTime } from "../../state/todo-actions";
import { spentInWords } from "../../text/format";
import { t } from "../../text/language";
import { Button, Icon } from "../Icon";
import { onEnter } from "../keyboard";
import { Field } from "./fields";

const elapsed = (since: string) =>
  spentInWords(Math.max(Math.floor((Date.now() + state.skew - Date.parse(since)) / 60_000), 0));

/** A running timer is in sight in every view. */
export function TimerStrip() {
  if (!state.timer) return null;
  const { todo_id: id, started_at } = state.timer;
  return (
    <div class="strip running">
      <Icon name="timer" label={t.timer} />
      <button type="button" dir="auto" onClick={() => openEditor({ kind: "editor", id })}>
        {shownTodos().get(id)?.title ?? t.anotherTodo}
      </button>
      <small>{elapsed(started_at)}</small>
      <Button label={t.stopTimer} onClick={() => setTimer(id, "stop")} />
    </div>
  );
}

export function TimeLogged({ todo }: { todo: Todo }) {
  const [minutes, setMinutes] = useState("");
  const [day, setDay] = useState(state.today);
  const { id, spent = 0 } = todo;
  const started = state.timer?.todo_id === id && state.timer.started_at;
  const overran = !!started && !!openedEditor()?.timerOverran;
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => void (overran && field.current?.focus()), [overran]);
  const amount = Math.round(+minutes);
  /** Minutes that are typed count in place of the timer's, which may have been left running. */
  function stop() {
    setTimer(id, "stop", amount || undefined);
    setMinutes("");
  }
  function log() {
    if (!amount || !day) return;
    if (overran) return stop();
    logTime(todo, amount, day);
    setMinutes("");
  }
  return (
    <>
      <Field icon="timer" label={t.field.spent}>
        <span class="unit">{spentInWords(spent)}</span>
      </Field>
      {started ? (
        <Field label={t.labelled(t.timer, elapsed(started))}>
          <Button kind="plain" label={t.discard} onClick={() => setTimer(id, "discard")} />
          <Button label={t.stopTimer} onClick={stop} />
        </Field>
      ) : (
        isOpen(todo) && (
          <Field label={t.timer}>
            <Button icon="start" label={t.startTimer} onClick={() => setTimer(id, "start")} />
          </Field>
        )
      )}
      {overran && (
        <p class="hint late" role="alert">
          {t.timerOverran}
        </p>
      )}
      <div class="field logging">
        <input
          ref={field}
          type="number"
          step="any"
          aria-label={t.minutesToLog}
          placeholder={t.minutesToLog}
          value={minutes}
          onInput={(event) => setMinutes(event.currentTarget.value)}
          onKeyDown={onEnter(log)}
        />
        <input
          type="date"
          hidden={overran}
          max={state.today}
          aria-label={t.dayWorked}
          value={day}
          onInput={(event) => setDay(event.currentTarget.value)}
        />
        <Button label={t.logTime} disabled={!amount || !day} onClick={log} />
      </div>
    </>
  );
}
