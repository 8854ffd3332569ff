/** The ways between views: the sidebar, which a narrow screen shows by itself, and that screen's tabs. */
import type { List, View } from "../model/types";
import { bareTag, viewKey } from "../model/views";
import { host } from "../state/host";
import { setPreference } from "../state/preferences";
import { openView } from "../state/queries";
import { counts, isListOnHold, isShared, listOf } from "../state/selectors";
import { state, update } from "../state/store";
import { formatCount, splitEmoji, viewTitle } from "../text/format";
import { locale, t } from "../text/language";
import { labelOf } from "./Heading";
import { Button, Icon } from "./Icon";
import { focusSoon, startSearch } from "./keyboard";

/** More start folded away, so that what lies below them can be found. */
const FEW_TAGS = 8;
const TABS = ["today", "upcoming", "calendar"] as const;

/** A list's completed todos are part of its page. */
const isCurrent = (view: View, { status, ...open } = state.listing.view) =>
  viewKey(view) === viewKey(open.list_id && status === "completed" ? open : state.listing.view);

function go(view: View) {
  update({ warnings: [], notice: undefined });
  // The sidebar is about to be hidden, and the focus with it.
  if (state.browsing) focusSoon("h1");
  openView(view);
}

function entry(view: View, count = 0, title?: string) {
  const { icon, name } = labelOf(view, title);
  const isOnHold = isListOnHold(listOf(view.list_id));
  return (
    <button
      key={viewKey(view)}
      type="button"
      class={isOnHold ? "entry held" : "entry"}
      aria-current={isCurrent(view)}
      onClick={() => go(view)}
    >
      {icon}
      <span dir="auto">{name}</span>
      {isOnHold && splitEmoji(viewTitle(view))[0] && <Icon name="hold" />}
      {count > 0 && !isOnHold && <span class="count">{formatCount(count)}</span>}
    </button>
  );
}

const byName = (a: string, b: string) => splitEmoji(a)[1].localeCompare(splitEmoji(b)[1], locale);
const entries = (lists: List[]) =>
  lists.toSorted((a, b) => byName(a.name, b.name)).map(({ id }) => entry({ list_id: id }, counts().inList.get(id)));

function Folder({ name, lists }: { name: string; lists: List[] }) {
  const isFolded = !!state.preferences[`folder ${name}`];
  return (
    <div class="folder">
      <button
        type="button"
        class="entry fold"
        aria-expanded={!isFolded}
        onClick={() => setPreference(`folder ${name}`, !isFolded)}
      >
        <Icon name="folder" />
        <span dir="auto">{name}</span>
        <Icon name="right" />
      </button>
      {!isFolded && entries(lists)}
    </div>
  );
}

const appendExtras = (element: HTMLElement | null) => void (host.account && element?.append(host.account.extras));

export function Sidebar() {
  const { lists } = state;
  const { today, open, assigned, tags } = counts();
  const archived = lists.filter((list) => list.archived);
  const live = lists.filter((list) => !list.archived && !list.inbox);
  const folders = [...new Set(live.flatMap((list) => list.folder ?? []))].sort(byName);
  return (
    <nav class="sidebar" aria-label={t.lists}>
      {entries(lists.filter((list) => list.inbox))}
      {entry({ view: "today" }, today)}
      {entry({ view: "upcoming" })}
      {entry({ view: "calendar" })}
      {(assigned > 0 || lists.some(isShared)) && entry({ assignee: "me" }, assigned)}
      {entry({ someday: true })}
      {entry({}, open)}
      <div class="caption">
        {t.lists}
        <Button kind="bare" icon="add" label={t.newList} onClick={() => update({ sheet: { kind: "list" } })} />
      </div>
      {entries(live.filter((list) => !list.folder))}
      {folders.map((name) => (
        <Folder key={name} name={name} lists={live.filter((list) => list.folder === name)} />
      ))}
      {archived.length > 0 && (
        <details>
          <summary class="caption">{t.archived}</summary>
          {entries(archived)}
        </details>
      )}
      <div class="caption">
        {t.filters}
        <Button kind="bare" icon="add" label={t.newFilter} onClick={() => update({ sheet: { kind: "filter" } })} />
      </div>
      {state.filters.map(({ name }) => entry({ filter: name }))}
      {tags.length > 0 && (
        <details open={tags.length <= FEW_TAGS}>
          <summary class="caption">{t.tags}</summary>
          {tags.map(({ name, open }) => entry({ tags: [name] }, open, bareTag(name)))}
        </details>
      )}
      <div class="records">
        {entry({ view: "activity" })}
        {entry({ view: "report" })}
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
  const isOpen = (view: (typeof TABS)[number]) => !browsing && !searching && isCurrent({ view });
  const tab = (view: (typeof TABS)[number]) => (
    <Button icon={view} label={t[view]} aria-current={isOpen(view)} onClick={() => go({ view })} />
  );
  function browse() {
    update({ browsing: true, selected: undefined });
    focusSoon(".sidebar [aria-current=true]");
  }
  const inLists = browsing || !(searching || TABS.some(isOpen));
  return (
    <nav class="tabs" aria-label={t.views}>
      {TABS.map(tab)}
      <Button icon="search" label={t.search} aria-current={searching && !browsing} onClick={startSearch} />
      <Button icon="menu" label={t.lists} aria-current={inLists} onClick={browse} />
    </nav>
  );
}
