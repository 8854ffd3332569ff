/** The whole app: lists on one side, todos on the other. A narrow screen shows one at a time, above tabs. */
import { isWholeList, needsFullApp, viewKey } from "../model/views";
import { deleteFilter, emptyTrash, ownTrash, showFailure } from "../state/list-actions";
import { openView } from "../state/queries";
import { selectAll, selectedTodos, stopSelecting } from "../state/selection";
import { canWrite, isBoard, listOf, shownGroups } from "../state/selectors";
import { ask, state, update } from "../state/store";
import type { Sheet } from "../state/types";
import { formatCount } from "../text/format";
import { t } from "../text/language";
import { Activity } from "./Activity";
import { Calendar, CalendarBar, LaterDates } from "./Calendar";
import { Editor } from "./editor/Editor";
import { TimerStrip } from "./editor/TimeLogged";
import { Heading, takesNewTodos } from "./Heading";
import { Button } from "./Icon";
import { ListBar, ListIntro } from "./ListPage";
import { Banner, Toast } from "./Notices";
import { QuickAdd } from "./QuickAdd";
import { Refusals } from "./Refusals";
import { Report } from "./Report";
import { Search } from "./Search";
import { SelectionBar } from "./SelectionBar";
import { Sidebar, Tabs } from "./Sidebar";
import { ChangeMenu } from "./sheets/ChangeMenu";
import { FilterForm, isEditable } from "./sheets/FilterForm";
import { ListSettingsForm } from "./sheets/ListSettingsForm";
import { ListCopy, ListName, ListOptions, SectionName } from "./sheets/ListSheets";
import { Question } from "./sheets/Question";
import { Sharing } from "./sheets/Sharing";
import { TodoList } from "./TodoList";

const EXPANDED_HEIGHT = 640;

function OpenSheet({ sheet }: { sheet: Sheet }) {
  if (sheet.kind === "editor") return <Editor key={sheet.id} sheet={sheet} />;
  if (sheet.kind === "question") return <Question sheet={sheet} />;
  if ("todos" in sheet) return <ChangeMenu {...sheet} />;
  if (sheet.kind === "filter") return <FilterForm saved={sheet.saved} />;
  const list = listOf(sheet.listId);
  if (sheet.kind === "list") return <ListName list={list} />;
  if (!list) return null;
  if (sheet.kind === "options") return <ListOptions list={list} anchor={sheet.anchor} />;
  if (sheet.kind === "section") return <SectionName {...sheet} />;
  if (sheet.kind === "settings") return <ListSettingsForm list={list} />;
  if (sheet.kind === "copy") return <ListCopy list={list} />;
  return <Sharing list={list} />;
}

function shrink() {
  update({ expanded: false });
  if (needsFullApp(state.listing.view)) openView({});
}

/** The list whose own page is open, at its open or its completed todos. */
function openList() {
  const { status, ...view } = state.listing.view;
  return isWholeList(view) && (status ?? "completed") === "completed" ? listOf(view.list_id) : undefined;
}

function Content() {
  const { view } = state.listing;
  const list = openList();
  if (view.view === "activity") return <Activity />;
  if (view.view === "report") return <Report />;
  if (view.day)
    return <TodoList key="calendar" above={<Calendar day={view.day} />} below={<LaterDates day={view.day} />} />;
  return <TodoList key={viewKey(view) + isBoard()} above={list && <ListIntro list={list} />} />;
}

function Header() {
  const { selected, expanded, listing } = state;
  const { query, tags, filter } = listing.view;
  const list = openList();
  const saved = state.filters.find(({ name }) => name === filter);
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
      {(query || tags) && (
        <Button
          kind="bare"
          icon="filter"
          label={t.saveAsFilter}
          onClick={() => update({ sheet: { kind: "filter" } })}
        />
      )}
      {saved && isEditable(saved) && (
        <Button
          kind="bare"
          icon="edit"
          label={t.editFilter}
          onClick={() => update({ sheet: { kind: "filter", saved } })}
        />
      )}
      {filter && <Button kind="plain" label={t.deleteFilter} onClick={() => deleteFilter(filter).catch(showFailure)} />}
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
  const [list, { day }] = [openList(), listing.view];
  return (
    <div
      class={`app${browsing ? " browsing" : ""}${searching ? " searching" : ""}`}
      style={{ height: expanded ? `${Math.min(state.room, EXPANDED_HEIGHT)}px` : "" }}
    >
      <Sidebar />
      <main class={day || isBoard() ? "spread" : ""}>
        <Search />
        <Header />
        {list && <ListBar list={list} />}
        {day && <CalendarBar day={day} />}
        <Banner />
        <TimerStrip />
        {!editing && <Refusals />}
        {selected ? <SelectionBar /> : takesNewTodos() && <QuickAdd />}
        <Content />
        {!editing && sheet?.kind !== "share" && <Toast />}
      </main>
      <Tabs />
      {sheet && <OpenSheet sheet={sheet} />}
    </div>
  );
}
