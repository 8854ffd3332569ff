import { useRef, useState } from "preact/hooks";
import { SOMEDAY } from "../../model/status";
import type { List } from "../../model/types";
import { type ListSettings, saveList } from "../../state/list-actions";
import { listOf } from "../../state/selectors";
import { CallFailed } from "../../state/server";
import { closeSheet, state } from "../../state/store";
import { sync } from "../../state/sync";
import { listLabel } from "../../text/format";
import { t } from "../../text/language";
import { Field, Someday, Text, When } from "../editor/fields";
import { Button } from "../Icon";
import { Markdown } from "../Markdown";
import { Bar, Dialog } from "./Dialog";
import { useRequest } from "./use-request";

export function ListSettingsForm({ list }: { list: List }) {
  const [edits, setEdits] = useState<ListSettings>({});
  const [theirs, setTheirs] = useState<string>();
  const seenNotes = useRef(list.notes);
  const { attempt, busy, problem } = useRequest();
  const { notes, folder = "", start } = { ...list, ...edits };
  const edit = (more: ListSettings) => setEdits({ ...edits, ...more });

  async function saveUnlessChanged() {
    await sync();
    const latest = listOf(list.id)?.notes;
    if ("notes" in edits && latest !== seenNotes.current) {
      // Once the user has been shown the newer notes, saving again replaces them.
      seenNotes.current = latest;
      setTheirs(latest);
      throw new CallFailed({ code: "changed_since", fields: ["notes"] });
    }
    await saveList(list, edits);
  }
  const save = () => (Object.keys(edits).length ? attempt(saveUnlessChanged) : closeSheet());

  return (
    <Dialog kind="panel" label={t.listSettings} onClickOutside={save}>
      <Bar title={listLabel(list)}>
        <Button label={t.cancel} onClick={closeSheet} />
        <Button kind="primary" label={t.save} disabled={busy} onClick={save} />
      </Bar>
      <div class="form settings">
        {problem}
        {theirs && <Markdown text={theirs} />}
        {list.role !== "viewer" && (
          <Text label={t.field.notes} value={notes ?? ""} onChange={(notes) => edit({ notes })} />
        )}
        {!list.inbox && (
          <div class="group">
            <Field icon="folder" label={t.field.folder}>
              <input
                list="folders"
                aria-label={t.field.folder}
                placeholder={t.none}
                value={folder}
                onInput={(event) => edit({ folder: event.currentTarget.value })}
              />
            </Field>
            {list.role === "owner" && (
              <>
                {start !== SOMEDAY && (
                  <When icon="hold" label={t.onHoldUntil} value={start} onChange={(start) => edit({ start })} />
                )}
                <Someday start={start} onChange={(start) => edit({ start })} />
                <p class="hint">{t.holdHint}</p>
              </>
            )}
          </div>
        )}
        <datalist id="folders">
          {[...new Set(state.lists.flatMap((each) => each.folder ?? []))].map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
    </Dialog>
  );
}
