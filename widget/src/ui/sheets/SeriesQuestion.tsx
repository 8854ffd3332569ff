import type { Change } from "../../model/types";
import { sendEdits } from "../../state/editing";
import { update } from "../../state/store";
import type { EditorSheet } from "../../state/types";
import { t } from "../../text/language";
import { Button } from "../Icon";
import { Dialog } from "./Dialog";

/** Asked when the day or time of a repeating todo is edited. Dismissing it goes back to the edits. */
export function SeriesQuestion({ change, editor }: { change: Change; editor: EditorSheet }) {
  const back = () => update({ sheet: editor });
  const answer = (series: boolean) => () => {
    sendEdits(editor, series ? { ...change, series } : change);
    update({ sheet: editor.back });
  };
  return (
    <Dialog kind="prompt" label={t.whichOnes} onEscape={back} onClickOutside={back}>
      <div class="question">
        <h2>{t.whichOnes}</h2>
        <p>{t.whichOnesHint}</p>
        <Button label={t.onlyThis} onClick={answer(false)} />
        <Button label={t.allToCome} onClick={answer(true)} />
        <Button kind="plain" label={t.cancel} onClick={back} />
      </div>
    </Dialog>
  );
}
