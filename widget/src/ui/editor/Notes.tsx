import { useState } from "preact/hooks";
import type { Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { t } from "../../text/language";
import { Button } from "../Icon";
import { focusSoon } from "../keyboard";
import { Markdown } from "../Markdown";
import { Text } from "./fields";

/** Formatted until the user starts on them. Notes that were cut short stay locked. */
export function Notes({ stored, typed, writable }: { stored: Todo; typed?: string; writable: boolean }) {
  const [isEditing, setEditing] = useState(false);
  const { notes = "", more_notes } = stored;
  if (writable && (isEditing || typed !== undefined || !notes)) {
    return (
      <Text label={t.field.notes} value={typed ?? notes} onChange={(notes) => edit({ notes })} disabled={more_notes} />
    );
  }
  function begin() {
    setEditing(true);
    setTimeout(() => focusSoon("textarea.notes"));
  }
  const onClick = ({ target }: Event) =>
    writable && !(target as Element).closest("a") && getSelection()?.isCollapsed !== false && begin();
  return (
    // biome-ignore lint/a11y: the button in it is the way for a keyboard
    <div class="brief formatted" onClick={onClick}>
      <Markdown text={notes} />
      {writable && <Button kind="bare" icon="edit" label={t.labelled(t.edit, t.field.notes)} onClick={begin} />}
    </div>
  );
}
