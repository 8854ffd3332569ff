import type { Todo } from "../../model/types";
import { folded } from "../../model/views";
import { amendEditor } from "../../state/editing";
import { listOf, memberName } from "../../state/selectors";
import { state } from "../../state/store";
import { comment } from "../../state/todo-actions";
import { dueInWords } from "../../text/format";
import { t } from "../../text/language";
import { Button, Icon, keepFocus } from "../Icon";
import { focusSoon, onEnter } from "../keyboard";
import { Markdown } from "../Markdown";

/** A name that is being typed after an @, but not in an email address. */
const MENTION = /(?<![\w.])[@＠]([^\s@＠]*)$/;

function namesOffered({ list_id }: Todo, typed: string): string[] {
  const begun = MENTION.exec(typed)?.[1];
  const others = listOf(list_id)?.members.flatMap(({ id, name }) => (id === state.me.id ? [] : name)) ?? [];
  return begun === undefined ? [] : others.filter((name) => name !== begun && folded(name).startsWith(folded(begun)));
}

export function Comments({ todo, typed, writable }: { todo: Todo; typed: string; writable: boolean }) {
  const { comments = [] } = todo;
  if (!writable && !comments.length) return null;
  const offered = namesOffered(todo, typed);
  function mention(name: string) {
    amendEditor({ comment: typed.replace(MENTION, () => `@${name} `) });
    focusSoon(".comments textarea");
  }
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
            <Markdown text={text} />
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
              onKeyDown={(event) =>
                event.shiftKey ||
                event.ctrlKey ||
                event.metaKey ||
                onEnter(() => (offered[0] ? mention(offered[0]) : send()))(event)
              }
            />
          </div>
          {typed.trim() && <Button label={t.send} keepsFocus onClick={send} />}
        </div>
      )}
      <div class="chips" aria-live="polite">
        {offered.map((name) => (
          <button
            key={name}
            type="button"
            class="chip"
            aria-label={t.labelled(t.mention, name)}
            onMouseDown={keepFocus}
            onClick={() => mention(name)}
          >
            <bdi>@{name}</bdi>
          </button>
        ))}
      </div>
    </div>
  );
}
