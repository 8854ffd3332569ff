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

function giveBack({ key, typed }: Action) {
  discard(key);
  if (typed?.editor && shownTodos().has(typed.editor.id)) {
    const open = state.sheet?.kind === "editor" && state.sheet.id === typed.editor.id ? state.sheet : undefined;
    return openEditor({ ...open, ...typed.editor, edits: { ...open?.edits, ...typed.editor.edits } });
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

function Refusal({ action }: { action: Action }) {
  const { key, subject, typed, tool, failure = { code: "refused" } } = action;
  const editable = tool === "add_todos" || shownTodos().has(typed?.editor?.id ?? "");
  const todo = shownTodos().get(action.input.changes?.[0]?.id ?? "");
  const clashing = failure.code === "changed_since" && failure.fields?.map((field) => [field, null]);
  const theirs = todo && clashing ? editsInWords(todo, { was: Object.fromEntries(clashing) }) : undefined;
  return (
    <li class="refusal">
      <div role="alert">
        <strong>{t.notSaved(subject)}</strong>
        <p>{messageText(failure)}</p>
      </div>
      {theirs && quote(theirs, t.theirs)}
      {typed && subject !== t.quoted(typed.text) && quote(typed.text, theirs && t.yours)}
      <div class="choices">
        {(failure.code === "failed" || failure.code === "too_old") && (
          <Button label={t.tryAgain} onClick={() => retry(action)} />
        )}
        {editable && <Button label={t.edit} onClick={() => giveBack(action)} />}
        <Button label={typed ? t.discard : t.dismiss} onClick={() => discard(key)} />
      </div>
    </li>
  );
}

export function Refusals() {
  const refused = state.actions.filter((action) => action.status === "refused");
  if (!refused.length) return null;
  return (
    <ul class="refusals">
      {refused.map((action) => (
        <Refusal key={action.key} action={action} />
      ))}
    </ul>
  );
}
