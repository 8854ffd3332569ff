import type { Todo } from "../../model/types";
import { amendEditor } from "../../state/editing";
import { memberName } from "../../state/selectors";
import { state } from "../../state/store";
import { comment } from "../../state/todo-actions";
import { dueInWords } from "../../text/format";
import { t } from "../../text/language";
import { Button, Icon } from "../Icon";
import { onEnter } from "../keyboard";

export function Comments({ todo, typed, writable }: { todo: Todo; typed: string; writable: boolean }) {
  const { comments = [] } = todo;
  if (!writable && !comments.length) return null;
  function send() {
    if (!typed.trim()) return;
    comment(todo, typed.trim());
    amendEditor({ comment: "" });
  }
  return (
    <div class="group comments">
      <ul aria-label={t.comments}>
        {comments.map(({ id, author_id, when, text }, place) => (
          <li key={id || place}>
            <strong>
              {author_id === state.me.id ? t.you : (memberName(todo.list_id, author_id) ?? t.formerMember)}
            </strong>{" "}
            <small>{when ? dueInWords(when) : t.saving}</small>
            <p dir="auto">{text}</p>
          </li>
        ))}
      </ul>
      {writable && (
        <div class="entering">
          <Icon name="comment" />
          <div class="growing">
            <div aria-hidden>{typed} </div>
            <textarea
              rows={1}
              dir="auto"
              aria-label={t.addComment}
              placeholder={t.addComment}
              enterkeyhint="send"
              value={typed}
              onInput={(event) => amendEditor({ comment: event.currentTarget.value })}
              onKeyDown={(event) => event.shiftKey || event.ctrlKey || event.metaKey || onEnter(send)(event)}
            />
          </div>
          {typed.trim() && <Button label={t.send} keepsFocus onClick={send} />}
        </div>
      )}
    </div>
  );
}
