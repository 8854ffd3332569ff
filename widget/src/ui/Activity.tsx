/** What the user, their assistants and fellow members changed, each with Undo. */
import { Fragment } from "preact";
import { dayOf } from "../model/dates";
import type { Entry, HistoryEvent } from "../model/types";
import { openEditor } from "../state/editing";
import { showFailure } from "../state/list-actions";
import { listOf } from "../state/selectors";
import { state } from "../state/store";
import { undoFromHistory } from "../state/todo-actions";
import { fieldLabel, formatCount, listLabel, timeInWords, valueChangeInWords } from "../text/format";
import { t } from "../text/language";
import { DayTitle } from "./GroupTitle";
import { Button, Icon } from "./Icon";
import { Placeholder } from "./Notices";
import { NextPage } from "./TodoList";

/** Stands for the names in a sentence, whose order differs by language. */
const NAMES = "\0";

/** The history files these under the Inbox, though they belong to no list. */
const isPersonal = ({ verb }: HistoryEvent) => /_(timer|filter|day|settings)$/.test(verb);

function Event({ event, list = "", list_id }: { event: HistoryEvent; list?: string; list_id?: string }) {
  const { verb, count, titles, fields = [], ids = [], values = [] } = event;
  const aboutList = verb.endsWith("_list");
  const names = aboutList ? [list] : titles;
  const what =
    !aboutList && names.length && count > names.length ? t.andMore(NAMES, formatCount(count - names.length)) : NAMES;
  const told = values.map(({ field }) => fieldLabel(field));
  const labels =
    verb === "changed" ? [...new Set(fields.map(fieldLabel))].filter((label) => !told.includes(label)) : [];
  const words = t.event(t.verbs[verb] ?? t.verbs.changed, what);
  const [before = "", after] = (labels.length ? t.labelled(words, t.joined(labels)) : words).split(NAMES);
  const name = (title: string, id?: string) =>
    id ? (
      <button type="button" class="link" onClick={() => openEditor({ kind: "editor", id })}>
        {t.quoted(title)}
      </button>
    ) : (
      t.quoted(title)
    );
  return (
    <>
      <p>
        {before.replace(/^./, (first) => first.toUpperCase())}
        {names.map((title, place) => [place ? t.joined(["", ""]) : "", name(title, ids[place])])}
        {after}
      </p>
      {values.map((value, place) => (
        <p key={place} class="value">
          {names.length > 1 && `${t.quoted(value.title)} `}
          {valueChangeInWords(value, list_id)}
        </p>
      ))}
    </>
  );
}

function Change({ entry }: { entry: Entry }) {
  const { change, when, by, own, assistant, is_undo, undone, can_undo, summary, parts } = entry;
  const events = parts.flatMap(({ did = [], ...part }) =>
    did.map((event, place) => <Event key={`${part.list_id} ${place}`} event={event} {...part} />),
  );
  const lists = parts.flatMap(({ list, list_id, did }) =>
    did?.every(isPersonal) ? [] : listLabel(listOf(list_id)) || list || [],
  );
  const who = assistant ? t.viaAssistant(assistant) : own ? t.you : by;
  const about = [who, timeInWords(when), t.joined([...new Set(lists)]), is_undo && t.undid].filter(Boolean);
  const underWay = state.actions.some((action) => action.input.change === change && action.status !== "refused");
  return (
    <li class={undone ? "change undone" : "change"}>
      <span class={assistant ? "avatar assistant" : "avatar"} aria-hidden>
        {assistant ? <Icon name="assistant" /> : [...by][0]?.toUpperCase()}
      </span>
      <div id={`change-${change}`}>
        {events.length ? events : <p>{summary}</p>}
        <small>{about.join(" · ")}</small>
      </div>
      {undone && <span class="chip">{t.undone}</span>}
      {can_undo && !undone && (
        <Button
          label={is_undo ? t.redo : t.undo}
          aria-describedby={`change-${change}`}
          disabled={underWay}
          onClick={() => undoFromHistory(change).catch(showFailure)}
        />
      )}
    </li>
  );
}

export function Activity() {
  const { entries = [], cursor } = state.history ?? {};
  const days = [...new Set(entries.map((entry) => dayOf(entry.when)))];
  return (
    <div class="scroller">
      {days.map((day) => (
        <Fragment key={day}>
          <DayTitle day={day} />
          <ul>{entries.map((entry) => dayOf(entry.when) === day && <Change key={entry.change} entry={entry} />)}</ul>
        </Fragment>
      ))}
      {cursor && state.connection === "online" ? <NextPage after={entries} /> : !entries.length && <Placeholder />}
    </div>
  );
}
