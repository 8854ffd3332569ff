/** What the user, their assistants and fellow members changed, each with Undo. */
import { Fragment } from "preact";
import { dayOf } from "../model/dates";
import type { Entry, HistoryEvent } from "../model/types";
import { showFailure } from "../state/list-actions";
import { listOf } from "../state/selectors";
import { state } from "../state/store";
import { undoFromHistory } from "../state/todo-actions";
import { fieldLabel, formatCount, listLabel, timeInWords } from "../text/format";
import { t } from "../text/language";
import { DayTitle } from "./GroupTitle";
import { Button, Icon } from "./Icon";
import { Placeholder } from "./Notices";
import { NextPage } from "./TodoList";

function eventInWords({ verb, count, titles, fields = [] }: HistoryEvent, list = ""): string {
  const aboutList = verb.endsWith("_list");
  const names = t.joined((aboutList ? [list] : titles).map((title) => t.quoted(title)));
  const what =
    !aboutList && titles.length && count > titles.length ? t.andMore(names, formatCount(count - titles.length)) : names;
  const words = t.event(t.verbs[verb] ?? t.verbs.changed, what).trim();
  const labels = verb === "changed" ? [...new Set(fields.map(fieldLabel))] : [];
  return (labels.length ? t.labelled(words, t.joined(labels)) : words).replace(/^./, (first) => first.toUpperCase());
}

function Change({ entry }: { entry: Entry }) {
  const { change, when, by, own, assistant, is_undo, undone, can_undo, summary, parts } = entry;
  const events = parts.flatMap(({ list, did = [] }) => did.map((event) => eventInWords(event, list)));
  const lists = parts.flatMap(({ list, list_id }) => listLabel(listOf(list_id)) || list || []);
  const who = assistant ? t.viaAssistant(assistant) : own ? t.you : by;
  const about = [who, timeInWords(when), t.joined([...new Set(lists)]), is_undo && t.undid].filter(Boolean);
  const underWay = state.actions.some((action) => action.input.change === change && action.status !== "refused");
  return (
    <li class={undone ? "change undone" : "change"}>
      <span class={assistant ? "avatar assistant" : "avatar"} aria-hidden>
        {assistant ? <Icon name="assistant" /> : [...by][0]?.toUpperCase()}
      </span>
      <div id={`change-${change}`}>
        {(events.length ? events : [summary]).map((words) => (
          <p key={words}>{words}</p>
        ))}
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
