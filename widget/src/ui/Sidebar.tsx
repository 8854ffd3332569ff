/** The ways between views: the sidebar, which a narrow screen shows by itself, and that screen's tabs. */
import type { List, View } from "../model/types";
import { bareTag, viewKey } from "../model/views";
import { host } from "../state/host";
import { openView } from "../state/queries";
import { counts, isShared } from "../state/selectors";
import { state, update } from "../state/store";
import { formatCount, viewTitle } from "../text/format";
import { t } from "../text/language";
import { viewIcon } from "./Heading";
import { Button, Icon } from "./Icon";
import { focusSoon, startSearch } from "./keyboard";

/** More start folded away, so that what lies below them can be found. */
const FEW_TAGS = 8;

const isCurrent = (view: View) => viewKey(view) === viewKey(state.listing.view);

function go(view: View) {
  // The sidebar is about to be hidden, and the focus with it.
  if (state.browsing) focusSoon("h1");
  openView(view);
}

const entry = (view: View, count = 0, name = viewTitle(view)) => (
  <button key={viewKey(view)} type="button" class="entry" aria-current={isCurrent(view)} onClick={() => go(view)}>
    <Icon name={viewIcon(view)} />
    <span dir="auto">{name}</span>
    {count > 0 && <span class="count">{formatCount(count)}</span>}
  </button>
);

const entries = (lists: List[]) => lists.map(({ id }) => entry({ list_id: id }, counts().inList.get(id)));
const appendExtras = (element: HTMLElement | null) => void (host.account && element?.append(host.account.extras));

export function Sidebar() {
  const { lists } = state;
  const { today, open, assigned, tags } = counts();
  const archived = lists.filter((list) => list.archived);
  return (
    <nav class="sidebar" aria-label={t.lists}>
      {entry({ view: "today" }, today)}
      {entry({ view: "upcoming" })}
      {(assigned > 0 || lists.some(isShared)) && entry({ assignee: "me" }, assigned)}
      {entry({}, open)}
      {entry({ view: "activity" })}
      <div class="caption">
        {t.lists}
        <Button kind="bare" icon="add" label={t.newList} onClick={() => update({ sheet: { kind: "list" } })} />
      </div>
      {entries(lists.filter((list) => !list.archived))}
      {archived.length > 0 && (
        <details>
          <summary class="caption">{t.archived}</summary>
          {entries(archived)}
        </details>
      )}
      {tags.length > 0 && (
        <details open={tags.length <= FEW_TAGS}>
          <summary class="caption">{t.tags}</summary>
          {tags.map(({ name, open }) => entry({ tags: [name] }, open, bareTag(name)))}
        </details>
      )}
      <div class="records">
        {entry({ status: "completed" })}
        {entry({ status: "trashed" })}
        {host.account && (
          <>
            <a class="entry" href={host.account.url}>
              <Icon name="account" />
              <span>{t.account}</span>
            </a>
            <div ref={appendExtras} />
          </>
        )}
      </div>
    </nav>
  );
}

export function Tabs() {
  const { browsing, searching } = state;
  const isOpen = (view: "today" | "upcoming") => !browsing && !searching && isCurrent({ view });
  const tab = (view: "today" | "upcoming") => (
    <Button icon={view} label={t[view]} aria-current={isOpen(view)} onClick={() => openView({ view })} />
  );
  function browse() {
    update({ browsing: true, selected: undefined });
    focusSoon(".sidebar [aria-current=true]");
  }
  const inLists = browsing || !(searching || isOpen("today") || isOpen("upcoming"));
  return (
    <nav class="tabs" aria-label={t.views}>
      {tab("today")}
      {tab("upcoming")}
      <Button icon="search" label={t.search} aria-current={searching && !browsing} onClick={startSearch} />
      <Button icon="menu" label={t.lists} aria-current={inLists} onClick={browse} />
    </nav>
  );
}
