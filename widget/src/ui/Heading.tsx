import { isOpen } from "../model/status";
import type { View } from "../model/types";
import { isLocal } from "../model/views";
import { canWrite, isShared, listOf, shownGroups } from "../state/selectors";
import { state } from "../state/store";
import { formatCount, viewTitle } from "../text/format";
import { t } from "../text/language";
import { Icon, type IconName } from "./Icon";

export function viewIcon({ view, list_id, tags, assignee, query, status }: View): IconName {
  if (query) return "search";
  if (view) return view;
  if (tags) return "tags";
  if (assignee) return "assignee";
  if (!list_id) return status === "completed" || status === "trashed" ? status : "all";
  const list = listOf(list_id);
  return list?.inbox ? "inbox" : list?.archived ? "archive" : isShared(list) ? "shared" : "list";
}

/** A new todo would show in this view. A draft keeps its field even when its list has gone. */
export function takesNewTodos() {
  const { listing, failure, draft } = state;
  return !!draft || (!!state.today && !failure && isLocal(listing.view) && canWrite(listing.view.list_id));
}

export function countInView(): number {
  const { view, unloaded } = state.listing;
  const openOnly = isLocal(view);
  let count = unloaded;
  for (const { lines } of shownGroups()) for (const { todo } of lines) if (!openOnly || isOpen(todo)) count++;
  return count;
}

export function Heading() {
  const { view, ready } = state.listing;
  const count = state.failure || !ready || view.status === "completed" ? 0 : countInView();
  return (
    <div class="heading">
      <Icon name={viewIcon(view)} />
      <h1 dir="auto" tabIndex={-1}>
        {state.today ? viewTitle(view) : "Duebook"}
      </h1>
      {count > 0 && <span class="count">{formatCount(count)}</span>}
      {!canWrite(view.list_id) && <span class="chip">{t.viewOnly}</span>}
    </div>
  );
}
