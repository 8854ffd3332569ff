/** Actions that the server refused. Each stays, with what was typed, until the user has dealt with it. */
import { openEditor } from "../state/editing";
import { discard, retry } from "../state/outbox";
import { openView } from "../state/queries";
import { shownTodos } from "../state/selectors";
import { state, update } from "../state/store";
import type { Action } from "../state/types";
import { editsInWords } from "../text/format";
import { t } from "../text/language";
import { messageText } from "../text/messages";
import { takesNewTodos } from "./Heading";
import { Button } from "./Icon";
import { focusAddField } from "./keyboard";

/** The editor reads a todo in the trash even if the device has dropped it. */
const canReopen = ({ typed, failure }: Action) =>
  shownTodos().has(typed?.editor?.id ?? "") || (!!typed?.editor && failure?.code === "in_trash");

/** An edit of a repeat that was completed meanwhile belongs to the occurrence that is open now. */
function openOccurrence(id: string): string {
  const { completed, next_id = "" } = shownTodos().get(id) ?? {};
  return completed && shownTodos().has(next_id) ? openOccurrence(next_id) : id;
}

function giveBack(action: Action) {
  const { key, typed } = action;
  discard(key);
  if (typed?.editor && canReopen(action)) {
    const id = action.failure?.fields?.includes("completed") ? openOccurrence(typed.editor.id) : typed.editor.id;
    const open = state.sheet?.kind === "editor" && state.sheet.id === id ? state.sheet : undefined;
    return openEditor({ ...open, ...typed.editor, id, edits: { ...open?.edits, ...typed.editor.edits } });
  }
  if (state.failure || !takesNewTodos()) openView({});
  update({ draft: [state.draft, typed?.text].filter(Boolean).join("\n"), sheet: undefined });
  focusAddField();
}

const quote = (text: string, caption?: string) => (
  <blockquote dir="auto">
    {caption && <small>{caption}</small>}
    {text}
  </blockquote>
);

/** Only one is unfolded at a time, so that all are in sight. */
function Refusal({ action, open }: { action: Action; open: boolean }) {
  const { key, subject, typed, tool, failure = { code: "refused" } } = action;
  const editable = tool === "add_todos" || canReopen(action);
  const todo = shownTodos().get(action.input.changes?.[0]?.id ?? Object.keys(action.input.was ?? {})[0] ?? "");
  const clashing = failure.code === "changed_since" && failure.fields?.map((field) => [field, null]);
  const theirs = todo && clashing ? editsInWords(todo, { was: Object.fromEntries(clashing) }) : undefined;
  return (
    <li class="refusal">
      <details name="refusal" open={open}>
        <summary>{t.notSaved(subject)}</summary>
        <p role="alert">{messageText(failure)}</p>
        {theirs && quote(theirs, t.theirs)}
        {typed && subject !== t.quoted(typed.text) && quote(typed.text, theirs && t.yours)}
        <div class="choices">
          {(failure.code === "failed" || failure.code === "too_old") && (
            <Button label={t.tryAgain} onClick={() => retry(action)} />
          )}
          {editable && <Button label={t.edit} onClick={() => giveBack(action)} />}
          <Button label={typed ? t.discard : t.dismiss} onClick={() => discard(key)} />
        </div>
      </details>
    </li>
  );
}

export function Refusals() {
  const refused = state.actions.filter((action) => action.status === "refused");
  if (!refused.length) return null;
  return (
    // Drawn anew when one goes, so that the first is unfolded again.
    <ul key={refused.length} class="refusals">
      {refused.map((action, place) => (
        <Refusal key={action.key} action={action} open={!place} />
      ))}
    </ul>
  );
}
