import { isOpen } from "../model/status";
import type { View } from "../model/types";
import { isLocal } from "../model/views";
import { canWrite, isListOnHold, isSetAside, isShared, listOf, shownGroups } from "../state/selectors";
import { isFull, state } from "../state/store";
import { formatCount, spentInWords, splitEmoji, viewTitle } from "../text/format";
import { t } from "../text/language";
import { Icon, type IconName } from "./Icon";

export function viewIcon({ view, list_id, tags, assignee, query, status, someday, filter }: View): IconName {
  if (filter) return "filter";
  if (someday) return "someday";
  if (query) return "search";
  if (view) return view;
  if (tags) return "tags";
  if (assignee) return "assignee";
  if (!list_id) return status === "completed" || status === "trashed" ? status : "all";
  const list = listOf(list_id);
  return list?.inbox
    ? "inbox"
    : list?.archived
      ? "archive"
      : isListOnHold(list)
        ? "hold"
        : isShared(list)
          ? "shared"
          : "list";
}

/** A view's icon and its name. An emoji at the start of a name stands in for the icon. */
export function labelOf(view: View, title = viewTitle(view)) {
  const [emoji, name] = view.list_id || view.filter ? splitEmoji(title) : [undefined, title];
  const icon = emoji ? (
    <i class="icon emoji" aria-hidden>
      {emoji}
    </i>
  ) : (
    <Icon name={viewIcon(view)} />
  );
  return { icon, name };
}

const countedTodos = () =>
  shownGroups()
    .flatMap((group) => (isSetAside(group) ? [] : group.lines))
    .map(({ todo }) => todo);

/** A new todo would show in this view. A draft keeps its field even when its list has gone. */
export function takesNewTodos() {
  const { listing, failure, draft } = state;
  return !!draft || (!!state.today && !failure && isLocal(listing.view) && canWrite(listing.view.list_id));
}

export function countInView(): number {
  const { view, unloaded } = state.listing;
  const openOnly = isLocal(view);
  let count = unloaded;
  for (const group of shownGroups()) {
    for (const { todo } of isSetAside(group) ? [] : group.lines) if (!openOnly || isOpen(todo)) count++;
  }
  return count;
}

export function Heading() {
  const { view, ready } = state.listing;
  const count = state.failure || !ready || view.status === "completed" || view.day ? 0 : countInView();
  const planned = view.view === "today" ? countedTodos().filter(isOpen) : [];
  const minutes = planned.reduce((sum, todo) => sum + (todo.minutes ?? 0), 0);
  // A list's page has its own tab for what is completed.
  const { icon, name } = labelOf(
    isFull() && view.list_id && view.status === "completed" ? { ...view, status: undefined } : view,
  );
  return (
    <div class="heading">
      {icon}
      <h1 dir="auto" tabIndex={-1}>
        {state.today ? name : "Duebook"}
      </h1>
      {count > 0 && <span class="count">{formatCount(count)}</span>}
      {minutes > 0 && <span class="chip">{t.estimated(spentInWords(minutes))}</span>}
      {!canWrite(view.list_id) && <span class="chip">{t.viewOnly}</span>}
    </div>
  );
}
