/** The whole app: lists on one side, todos on the other. A narrow screen shows one at a time, above tabs. */
import { isWholeList, viewKey } from "../model/views";
import { emptyTrash, ownTrash } from "../state/list-actions";
import { openView } from "../state/queries";
import { selectAll, selectedTodos, stopSelecting } from "../state/selection";
import { canWrite, listOf, shownGroups } from "../state/selectors";
import { ask, state, update } from "../state/store";
import type { Sheet } from "../state/types";
import { formatCount } from "../text/format";
import { t } from "../text/language";
import { Activity } from "./Activity";
import { Editor } from "./editor/Editor";
import { Heading, takesNewTodos } from "./Heading";
import { Button } from "./Icon";
import { Banner, Toast } from "./Notices";
import { QuickAdd } from "./QuickAdd";
import { Refusals } from "./Refusals";
import { Search } from "./Search";
import { SelectionBar } from "./SelectionBar";
import { Sidebar, Tabs } from "./Sidebar";
import { ChangeMenu } from "./sheets/ChangeMenu";
import { ListName, ListOptions, SectionName } from "./sheets/ListSheets";
import { Question } from "./sheets/Question";
import { Sharing } from "./sheets/Sharing";
import { TodoList } from "./TodoList";

const EXPANDED_HEIGHT = 640;

function OpenSheet({ sheet }: { sheet: Sheet }) {
  if (sheet.kind === "editor") return <Editor key={sheet.id} sheet={sheet} />;
  if (sheet.kind === "question") return <Question sheet={sheet} />;
  if ("todos" in sheet) return <ChangeMenu {...sheet} />;
  const list = listOf(sheet.listId);
  if (sheet.kind === "list") return <ListName list={list} />;
  if (!list) return null;
  if (sheet.kind === "options") return <ListOptions list={list} anchor={sheet.anchor} />;
  if (sheet.kind === "section") return <SectionName {...sheet} />;
  return <Sharing list={list} />;
}

function shrink() {
  update({ expanded: false });
  if (state.listing.view.view === "activity") openView({});
}

function Header() {
  const { selected, expanded, listing } = state;
  const list = isWholeList(listing.view) ? listOf(listing.view.list_id) : undefined;
  const selectable = canWrite(listing.view.list_id) && shownGroups().some((group) => group.lines.length);
  if (selected) {
    return (
      <header>
        <h1 class="selecting" aria-live="polite">
          {t.selected(formatCount(selectedTodos().length))}
        </h1>
        <Button label={t.selectAll} onClick={selectAll} />
        <Button label={t.done} onClick={stopSelecting} />
      </header>
    );
  }
  return (
    <header>
      <Heading />
      {list && !list.inbox && (
        <Button
          kind="bare"
          icon="share"
          label={t.share}
          onClick={() => update({ sheet: { kind: "share", listId: list.id } })}
        />
      )}
      {listing.view.status === "trashed" && ownTrash().length > 0 && (
        <Button
          kind="danger"
          label={t.emptyTrash}
          onClick={() => ask(t.askEmptyTrash, t.emptyTrashHint, { [t.delete]: emptyTrash })}
        />
      )}
      {selectable && (
        <Button kind="bare" icon="select" label={t.select} onClick={() => update({ selected: new Set() })} />
      )}
      {list && (
        <Button
          kind="bare"
          icon="more"
          label={t.listOptions}
          onClick={({ currentTarget }) =>
            update({ sheet: { kind: "options", listId: list.id, anchor: currentTarget.getBoundingClientRect() } })
          }
        />
      )}
      {expanded && <Button kind="bare" icon="close" label={t.showLess} onClick={shrink} />}
    </header>
  );
}

export function FullApp() {
  const { sheet, selected, expanded, browsing, searching, listing } = state;
  const editing = sheet?.kind === "editor";
  return (
    <div
      class={`app${browsing ? " browsing" : ""}${searching ? " searching" : ""}`}
      style={{ height: expanded ? `${Math.min(state.room, EXPANDED_HEIGHT)}px` : "" }}
    >
      <Sidebar />
      <main>
        <Search />
        <Header />
        <Banner />
        {!editing && <Refusals />}
        {selected ? <SelectionBar /> : takesNewTodos() && <QuickAdd />}
        {listing.view.view === "activity" ? <Activity /> : <TodoList key={viewKey(listing.view)} />}
        {!editing && sheet?.kind !== "share" && <Toast />}
      </main>
      <Tabs />
      {sheet && <OpenSheet sheet={sheet} />}
    </div>
  );
}
