import { Component } from "preact";
import { fieldOn } from "../model/calendar";
import { isOthers, isPutOff } from "../model/status";
import type { Todo, View } from "../model/types";
import { openEditor } from "../state/editing";
import { moveAcross, moveBy } from "../state/ordering";
import { select } from "../state/selection";
import { canWrite, isBoard, isInDayOrder, isInManualOrder, shownTodos } from "../state/selectors";
import { isFull, openedEditor, state, update } from "../state/store";
import { restore, tick, trash } from "../state/todo-actions";
import { t } from "../text/language";
import { dragTo } from "./dragging";
import { daysFor, gapsFor } from "./drop-targets";
import { Button, Icon } from "./Icon";
import { onAltArrow } from "./keyboard";
import { RowDetails } from "./RowDetails";

interface Props {
  todo: Todo;
  view: View;
  depth?: number;
  knownDay?: string;
}

interface TickBoxProps {
  todo: Todo;
  label?: string;
  onTick?: (todo: Todo) => boolean;
}

export const TickBox = ({ todo, label = todo.title, onTick = tick }: TickBoxProps) => (
  <label class={`check ${todo.priority ?? ""}`}>
    <input
      type="checkbox"
      aria-label={label}
      checked={todo.completed}
      disabled={!canWrite(todo.list_id) || todo.trashed}
      onClick={(event) => onTick(todo) || event.preventDefault()}
    />
    <Icon name={todo.cancelled ? "close" : "check"} />
  </label>
);

const SelectionBox = ({ todo }: { todo: Todo }) => (
  <label class="check square">
    <input
      type="checkbox"
      aria-label={todo.title}
      checked={state.selected?.has(todo.id)}
      disabled={!canWrite(todo.list_id)}
      onClick={(event) => select(todo, event.shiftKey)}
    />
    <Icon name="check" />
  </label>
);

const isUnsent = ({ id }: Todo) =>
  state.connection !== "online" && state.actions.some((action) => action.status === "waiting" && id in action.patches);

function drawRow({ todo, view, depth = 0, knownDay }: Props) {
  const { id, title, completed, trashed, priority } = todo;
  const writable = canWrite(todo.list_id);
  const inList = isFull() && !view.parent;
  const selecting = inList && !!state.selected;
  const selected = selecting && !!state.selected?.has(id);
  const schedulable = inList && writable && !selecting && !completed && !trashed;
  const movable = isInDayOrder(view)
    ? !selecting && !completed && !depth && !isOthers(todo, state.me.id)
    : schedulable && isInManualOrder(view) && !isPutOff(todo, shownTodos());
  const dated = schedulable && view.day && fieldOn(todo, view.day);
  const move = onAltArrow((across, down) => (down ? moveBy(todo, down) : moveAcross(todo, across)));
  const schedule = (anchor: Element) =>
    update({ sheet: { kind: "schedule", todos: [todo], anchor: anchor.getBoundingClientRect() } });

  function onClick(event: MouseEvent) {
    if (!selecting && !(inList && (event.shiftKey || event.ctrlKey || event.metaKey)))
      openEditor({ kind: "editor", id });
    else if (writable) select(todo, event.shiftKey);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { key, altKey, repeat } = event;
    // Alt with a sideways arrow is the browser's Back and Forward, except on a board.
    if (movable && (isBoard() || /Up|Down/.test(key))) move(event);
    if (!writable || selecting || trashed || event.ctrlKey || event.metaKey || altKey || repeat) return;
    if (key === "x") tick(todo);
    else if (key === "Delete" || key === "Backspace") trash([todo]);
    else if (key === "d" && schedulable) (event.currentTarget as Element).querySelector<HTMLElement>(".quiet")?.click();
    else return;
    event.preventDefault();
  }

  return (
    <li
      class={`row${completed ? " done" : ""}${selected || openedEditor()?.id === id ? " selected" : ""}`}
      style={{ "--depth": depth }}
      onKeyDown={onKeyDown}
    >
      {selecting ? (
        <SelectionBox todo={todo} />
      ) : trashed ? (
        <span class="check">
          <Icon name="trashed" />
        </span>
      ) : (
        <TickBox todo={todo} />
      )}
      <button
        type="button"
        class="body"
        data-id={id}
        aria-describedby={movable ? "move-hint" : undefined}
        onClick={onClick}
        onPointerDown={movable || dated ? dragTo(() => (dated ? daysFor(todo, dated) : gapsFor(todo))) : undefined}
      >
        <span class="line">
          <span class="title" dir="auto">
            {title}
          </span>
          {priority && (
            <span class={`flag ${priority}`}>
              <Icon name="priority" label={t.labelled(t.plain.priority, t[priority])} />
            </span>
          )}
          {isUnsent(todo) && (
            <span class="flag unsent">
              <Icon name="offline" label={t.notSentYet} />
            </span>
          )}
        </span>
        <RowDetails todo={todo} view={view} knownDay={knownDay} nested={depth > 0 || !!view.parent} />
      </button>
      {schedulable && (
        <Button
          kind={todo.due ? "bare quiet" : "bare quiet undated"}
          icon="upcoming"
          label={t.schedule}
          onClick={(event) => schedule(event.currentTarget)}
        />
      )}
      {trashed && writable && !selecting && <Button label={t.restore} onClick={() => restore([todo])} />}
    </li>
  );
}

/** Drawn again only when something that it shows has changed, so that a tick costs one row. */
export class Row extends Component<Props> {
  private drawnFrom: unknown[] = [];

  private inputs({ todo, view, depth, knownDay }: Props): unknown[] {
    const others = (todo.parent || todo.blocker_ids) && shownTodos();
    return [
      todo,
      view,
      depth,
      knownDay,
      others,
      isUnsent(todo),
      openedEditor()?.id === todo.id,
      state.selected,
      state.lists,
      state.now,
      t,
    ];
  }

  shouldComponentUpdate(next: Props) {
    return this.inputs(next).some((input, place) => input !== this.drawnFrom[place]);
  }

  render(props: Props) {
    this.drawnFrom = this.inputs(props);
    return drawRow(props);
  }
}
