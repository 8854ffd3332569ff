import { isOpen } from "../model/status";
import type { Todo } from "../model/types";
import { selectedTodos, stopSelecting } from "../state/selection";
import { state, update } from "../state/store";
import { restore, setStatus, trash } from "../state/todo-actions";
import { t } from "../text/language";
import { Button, type IconName } from "./Icon";

export function SelectionBar() {
  const todos = selectedTodos();
  const disabled = !todos.length;
  const action = (icon: IconName, label: string, act: (todos: Todo[]) => void) => (
    <Button
      icon={icon}
      label={label}
      disabled={disabled}
      onClick={() => {
        act(todos);
        stopSelecting();
      }}
    />
  );
  const menu = (icon: IconName, kind: "schedule" | "move" | "priority") => (
    <Button
      icon={icon}
      label={kind === "priority" ? t.plain.priority : t[kind]}
      disabled={disabled}
      onClick={(event) => update({ sheet: { kind, todos, anchor: event.currentTarget.getBoundingClientRect() } })}
    />
  );
  const { status } = state.listing.view;
  if (status === "trashed") return <div class="bulk">{action("restore", t.restore, restore)}</div>;
  const reopens = disabled ? status === "completed" : !todos.some(isOpen);
  return (
    <div class="bulk">
      {action("completed", reopens ? t.reopen : t.complete, () => setStatus(todos, reopens ? "open" : "completed"))}
      {menu("upcoming", "schedule")}
      {menu("list", "move")}
      {menu("priority", "priority")}
      {action("trashed", t.delete, trash)}
    </div>
  );
}
