/** One todo's sheet. The page behind it may be inert, so it carries the notices while it is open. */
import { useEffect, useRef, useState } from "preact/hooks";
import { byOrder } from "../../model/outline";
import { isOpen } from "../../model/status";
import type { Message, Todo } from "../../model/types";
import { addCopy } from "../../state/adding";
import {
  amendEditor,
  cancelEditor,
  edit,
  editedTodo,
  giveUp,
  restoreEdited,
  saveEditor,
  tickEdited,
} from "../../state/editing";
import { readEveryComment, readSubtasks, readWhole } from "../../state/queries";
import { canWrite, shownTodos } from "../../state/selectors";
import { failureOf } from "../../state/server";
import { state, update } from "../../state/store";
import { trash } from "../../state/todo-actions";
import type { EditorSheet } from "../../state/types";
import { t } from "../../text/language";
import { messageText } from "../../text/messages";
import { Button } from "../Icon";
import { onEnter } from "../keyboard";
import { EmptyState, Skeleton, Toast } from "../Notices";
import { AddField } from "../QuickAdd";
import { Refusals } from "../Refusals";
import { Row, TickBox } from "../Row";
import { Bar, Dialog } from "../sheets/Dialog";
import { Comments } from "./Comments";
import { Text } from "./fields";
import { Notes } from "./Notes";
import { Snooze } from "./Reminders";
import { TodoFields } from "./TodoFields";

/** Reads what the device lacks of a todo. Until then, notes that were cut short stay locked. */
function useWhole(id: string): Message | undefined {
  const [failure, setFailure] = useState<Message>();
  const { connection } = state;
  const [confirmed, shown] = [state.todos.get(id), shownTodos().get(id)];
  useEffect(() => {
    if (shown && !confirmed?.partial) return;
    readWhole([id]).then(
      () => setFailure({ code: "todo_gone" }), // Shown only if it is still missing.
      (error) => setFailure(failureOf(error)),
    );
  }, [id, confirmed, connection]);
  const hasSubtasks = !!confirmed?.subtasks_total;
  useEffect(() => {
    if (hasSubtasks) readSubtasks(id).catch(failureOf);
  }, [id, hasSubtasks, connection]);
  const lacksComments =
    !!confirmed && !confirmed.partial && (confirmed.comments?.length ?? 0) < (confirmed.comment_count ?? 0);
  useEffect(() => {
    if (lacksComments) readEveryComment(id).catch(failureOf);
  }, [id, lacksComments, connection]);
  return failure;
}

function Subtasks({ parent, sheet, writable }: { parent: Todo; sheet: EditorSheet; writable: boolean }) {
  const view = useRef({ parent: parent.id }).current;
  const subtasks = [...shownTodos().values()].filter(
    (todo) => todo.parent === parent.id && !todo.trashed === !parent.trashed,
  );
  if (!writable && !subtasks.length) return null;
  return (
    <div class="group subtasks">
      <ul aria-label={t.subtasks}>
        {subtasks.sort(byOrder).map((todo) => (
          <Row key={todo.id} todo={todo} view={view} />
        ))}
      </ul>
      {writable && (
        <AddField
          parent={parent}
          text={sheet.subtask ?? ""}
          ignored={sheet.ignored ?? []}
          onChange={(subtask, ignored) => amendEditor({ subtask, ignored })}
        />
      )}
    </div>
  );
}

export function Editor({ sheet }: { sheet: EditorSheet }) {
  const failure = useWhole(sheet.id);
  const form = useRef<HTMLFormElement>(null);
  // What others have said is in sight at once. Decided on opening, so that the field does not move while in use.
  const commentsFirst = useRef<boolean | undefined>(undefined);
  const stored = editedTodo(sheet);
  const writable = !!stored && canWrite(stored.list_id) && !stored.trashed;
  const cancel = () => cancelEditor(sheet);
  // A date that is half typed reads as empty, and would be cleared.
  const save = () => form.current?.reportValidity() !== false && saveEditor(sheet);
  const leaving = (act: () => void) => () => {
    act();
    update({ sheet: sheet.back });
  };

  function fields(stored: Todo) {
    const todo = { ...stored, ...sheet.edits };
    const comments = <Comments todo={stored} typed={sheet.comment ?? ""} writable={writable} />;
    commentsFirst.current ??= !!stored.comment_count;
    return (
      <form
        ref={form}
        class="form"
        tabIndex={writable ? undefined : 0}
        onSubmit={(event) => event.preventDefault()}
        onKeyDown={(event) => (event.ctrlKey || event.metaKey) && onEnter(save)(event)}
      >
        <fieldset class="texts" disabled={!writable}>
          <TickBox todo={stored} label={t.completed} onTick={(todo) => tickEdited(sheet, todo)} />
          <Text label={t.field.title} value={todo.title} onChange={(title) => edit({ title })} onSubmit={save} />
          <Notes stored={stored} typed={sheet.edits?.notes} writable={writable} />
        </fieldset>
        {writable && isOpen(stored) && <Snooze todo={stored} />}
        {commentsFirst.current && comments}
        <Subtasks parent={stored} sheet={sheet} writable={writable} />
        <fieldset disabled={!writable}>
          <TodoFields stored={stored} todo={todo} writable={writable} />
        </fieldset>
        {!commentsFirst.current && comments}
        {writable && (
          <div class="actions">
            {!!stored.subtasks_total && !todo.repeat && (
              <Button
                kind="plain"
                icon="copy"
                label={t.useTodoAgain}
                onClick={() => save() !== false && addCopy(todo)}
              />
            )}
            {isOpen(stored) && (
              <Button kind="plain" icon="close" label={t.wontDo} onClick={leaving(() => giveUp(sheet, stored))} />
            )}
            <Button kind="danger" icon="trashed" label={t.delete} onClick={leaving(() => trash([stored]))} />
          </div>
        )}
      </form>
    );
  }

  const mainAction = () => {
    if (!stored) return null;
    if (!canWrite(stored.list_id)) return <span class="chip">{t.viewOnly}</span>;
    if (stored.trashed)
      return <Button kind="primary" label={t.restore} onClick={leaving(() => restoreEdited(sheet))} />;
    return <Button kind="primary" label={t.save} onClick={save} />;
  };

  return (
    <Dialog kind="editor" label={t.details} onEscape={cancel} onClickOutside={save}>
      <Bar title={t.details}>
        <Button label={writable ? t.cancel : t.close} onClick={cancel} />
        {mainAction()}
      </Bar>
      <Refusals />
      {stored ? (
        fields(stored)
      ) : failure ? (
        <EmptyState icon="deadline" words={[t.cannotShow, messageText(failure)]} />
      ) : (
        <Skeleton />
      )}
      <Toast />
    </Dialog>
  );
}
