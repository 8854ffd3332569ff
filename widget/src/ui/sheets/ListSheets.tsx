/** A list's menu, and the small sheets that it leads to. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { List } from "../../model/types";
import {
  archiveList,
  createList,
  deleteList,
  muteList,
  renameList,
  showFailure,
  untickAll,
} from "../../state/list-actions";
import { addSection, moveSection, renameSection } from "../../state/ordering";
import { openView } from "../../state/queries";
import { isShared, sectionsOf } from "../../state/selectors";
import { ask, closeSheet, state, update } from "../../state/store";
import type { Sheet } from "../../state/types";
import { calendarDay, listLabel } from "../../text/format";
import { t } from "../../text/language";
import { Button } from "../Icon";
import { focusAddField, onEnter } from "../keyboard";
import { Bar, Dialog } from "./Dialog";
import { useRequest } from "./use-request";

const NAME_CHARACTERS = 100;

export function ListOptions({ list, anchor }: { list: List; anchor: DOMRect }) {
  const listId = list.id;
  const open = (sheet: Sheet) => () => update({ sheet });
  const closing = (act: () => unknown) => () => {
    closeSheet();
    act();
  };
  function askDelete() {
    const hint = `${t.deleteHint(list.open)} ${isShared(list) ? t.othersLoseIt : ""}`;
    ask(t.askDelete(list.name), hint, { [t.delete]: () => deleteList(list) });
  }
  return (
    <Dialog kind="menu" label={t.listOptions} anchor={anchor}>
      <h2 dir="auto">{listLabel(list)}</h2>
      {list.role !== "viewer" && (
        <Button icon="section" label={t.addSection} onClick={open({ kind: "section", listId })} />
      )}
      <Button icon="notes" label={t.listSettings} onClick={open({ kind: "settings", listId })} />
      {list.role !== "viewer" && !list.inbox && !!list.done && (
        <Button icon="restore" label={t.untickAll} onClick={closing(() => untickAll(list).catch(showFailure))} />
      )}
      <Button icon="copy" label={t.useAgain} onClick={open({ kind: "copy", listId })} />
      <Button
        icon="activity"
        label={t.activity}
        onClick={closing(() => openView({ view: "activity", list_id: listId }))}
      />
      {(isShared(list) || list.muted) && (
        <Button
          icon="remind"
          label={list.muted ? t.unmute : t.mute}
          onClick={() => muteList(list, !list.muted).catch(showFailure)}
        />
      )}
      {list.role === "owner" && !list.inbox && (
        <>
          <Button icon="edit" label={t.rename} onClick={open({ kind: "list", listId })} />
          <Button
            icon="archive"
            label={list.archived ? t.unarchive : t.archive}
            onClick={closing(() => archiveList(list, !list.archived).catch(showFailure))}
          />
          <Button icon="trashed" label={t.deleteList} onClick={askDelete} />
        </>
      )}
    </Dialog>
  );
}

interface NameProps {
  label: string;
  old?: string;
  suggested?: string;
  onSave: (name: string) => unknown;
  children?: ComponentChildren;
}

export function NamePrompt({ label, old = "", suggested = old, onSave, children }: NameProps) {
  const [text, setText] = useState(suggested);
  const { attempt, busy, problem } = useRequest();
  const name = text.trim();
  const save = () => name && (name === old ? closeSheet() : attempt(() => onSave(name)));
  return (
    <Dialog kind="prompt" label={label}>
      <Bar title={label}>
        <Button label={t.cancel} onClick={closeSheet} />
        <Button kind="primary" label={t.save} disabled={!name || busy} onClick={save} />
      </Bar>
      <div class="form">
        <input
          class="group"
          dir="auto"
          maxLength={NAME_CHARACTERS}
          aria-label={t.name}
          placeholder={t.name}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={onEnter(save)}
        />
        {problem}
        {children}
      </div>
    </Dialog>
  );
}

export const ListName = ({ list }: { list?: List }) => (
  <NamePrompt
    label={list ? t.renameList : t.newList}
    old={list?.name}
    onSave={(name) => (list ? renameList(list, name) : createList(name))}
  />
);

export const ListCopy = ({ list }: { list: List }) => (
  <NamePrompt
    label={t.useAgain}
    suggested={`${listLabel(list)} ${calendarDay(state.today)}`}
    onSave={(name) => createList(name, list)}
  >
    <p class="hint">{t.useAgainHint}</p>
  </NamePrompt>
);

export function SectionName({ listId, name }: { listId: string; name?: string }) {
  const place = sectionsOf(listId).indexOf(name ?? "");
  const move = (label: string, step: number) =>
    name && (
      <Button
        label={label}
        disabled={!sectionsOf(listId)[place + step]}
        onClick={() => moveSection(listId, name, step)}
      />
    );
  function save(newName: string) {
    closeSheet();
    if (name) return renameSection(listId, name, newName);
    addSection(listId, newName);
    update({ addingTo: newName });
    focusAddField();
  }
  return (
    <NamePrompt label={name ? t.editSection : t.addSection} old={name} onSave={save}>
      <div class="choices">
        {move(t.moveUp, -1)}
        {move(t.moveDown, 1)}
      </div>
      {name && <Button kind="danger" label={t.removeSection} onClick={() => save("")} />}
    </NamePrompt>
  );
}
