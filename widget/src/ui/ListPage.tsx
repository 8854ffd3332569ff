/** What a list shows besides its todos: its layouts, progress, hold and notes. */
import { SOMEDAY } from "../model/status";
import type { List } from "../model/types";
import { saveList, showFailure, untickAll } from "../state/list-actions";
import { setPreference } from "../state/preferences";
import { openView } from "../state/queries";
import { canWrite, counts, isBoard, isListOnHold } from "../state/selectors";
import { state, update } from "../state/store";
import { dayPhrase, formatCount } from "../text/format";
import { t } from "../text/language";
import { Button, Icon, Segments } from "./Icon";
import { Markdown } from "./Markdown";

/** Longer notes start cut short, so that the todos stay in sight. */
const isLong = (notes: string) => notes.length > 240 || notes.split("\n").length > 4;
const showsCompleted = () => state.listing.view.status === "completed";

export function ListBar({ list }: { list: List }) {
  const { id, done = 0 } = list;
  const all = done + (counts().inList.get(id) ?? 0);
  const progress = t.progress(formatCount(done), formatCount(all));
  function layOut(asBoard: boolean) {
    setPreference(`board ${id}`, asBoard);
    if (showsCompleted()) openView({ list_id: id });
  }
  return (
    <div class="toolbar">
      <Segments label={t.layout}>
        <Button label={t.asList} aria-current={!showsCompleted() && !isBoard()} onClick={() => layOut(false)} />
        <Button label={t.board} aria-current={isBoard()} onClick={() => layOut(true)} />
        <Button
          label={t.completed}
          aria-current={showsCompleted()}
          onClick={() => openView({ list_id: id, status: "completed" })}
        />
      </Segments>
      {done > 0 && !list.inbox && (
        <small class="progress">
          <progress aria-hidden max={all} value={done} />
          {progress}
        </small>
      )}
    </div>
  );
}

function Notes({ list: { id, notes = "" } }: { list: List }) {
  const isWhole = !isLong(notes) || !!state.preferences[`notes ${id}`];
  return (
    <section class={isWhole ? "brief" : "brief cut"} aria-label={t.field.notes}>
      <Markdown text={notes} />
      {canWrite(id) && (
        <Button
          kind="bare"
          icon="edit"
          label={t.listSettings}
          onClick={() => update({ sheet: { kind: "settings", listId: id } })}
        />
      )}
      {isLong(notes) && (
        <Button
          kind="unfold"
          label={isWhole ? t.showLess : t.showMore}
          onClick={() => setPreference(`notes ${id}`, !isWhole)}
        />
      )}
    </section>
  );
}

export function ListIntro({ list }: { list: List }) {
  const { id, start = "", notes, role, done } = list;
  if (showsCompleted()) {
    return (
      <div class="choices">
        {canWrite(id) && !!done && (
          <Button icon="restore" label={t.untickAll} onClick={() => untickAll(list).catch(showFailure)} />
        )}
        <Button icon="copy" label={t.useAgain} onClick={() => update({ sheet: { kind: "copy", listId: id } })} />
      </div>
    );
  }
  return (
    <>
      {isListOnHold(list) && (
        <div class="strip">
          <Icon name="hold" />
          <span>{t.onHold(start === SOMEDAY ? "" : dayPhrase(start))}</span>
          {role === "owner" && (
            <Button label={t.resume} onClick={() => saveList(list, { start: "" }).catch(showFailure)} />
          )}
        </div>
      )}
      {notes && <Notes list={list} />}
    </>
  );
}
