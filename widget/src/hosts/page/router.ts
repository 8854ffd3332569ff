/** Each view and todo has an address, and Back undoes the last step: it closes what is open before it leaves. */
import type { View } from "../../model/types";
import { viewKey } from "../../model/views";
import { startShared } from "../../state/adding";
import { revertEdit, saveEditor } from "../../state/editing";
import { openView } from "../../state/queries";
import { listOf } from "../../state/selectors";
import { onUpdate, openedEditor, state, update } from "../../state/store";
import type { EditorSheet } from "../../state/types";
import { viewTitle } from "../../text/format";

const LISTS = "#lists";
const SHEET = "#sheet";
/** As in the manifest's `share_target`. */
const SHARED_PARTS = ["title", "text", "url"];

const NAMED_VIEWS: Record<string, View> = {
  today: { view: "today" },
  upcoming: { view: "upcoming" },
  activity: { view: "activity" },
  calendar: { view: "calendar" },
  report: { view: "report" },
  someday: { someday: true },
  assigned: { assignee: "me" },
  completed: { status: "completed" },
  trash: { status: "trashed" },
};

function addressOfState(): string {
  const { listing, sheet, browsing } = state;
  const { list_id, tags, query, filter, ...rest } = listing.view;
  const parts = {
    view: Object.entries(NAMED_VIEWS).find(([, view]) => viewKey(view) === viewKey(rest))?.[0],
    list: list_id,
    tag: tags?.[0],
    search: query,
    filter,
    todo: openedEditor()?.id,
  };
  const search = new URLSearchParams(Object.entries(parts).filter((part): part is [string, string] => !!part[1]));
  return `/app${search.size ? `?${search}` : ""}${sheet && !parts.todo ? SHEET : browsing && !sheet ? LISTS : ""}`;
}

const here = () => location.pathname + location.search + location.hash;

function viewAt(search: URLSearchParams): View {
  const [tag, query] = [search.get("tag"), search.get("search")];
  if (query) return { query, status: "all" };
  return {
    ...NAMED_VIEWS[search.get("view") ?? ""],
    list_id: search.get("list") ?? undefined,
    tags: tag ? [tag] : undefined,
    filter: search.get("filter") ?? undefined,
  };
}

/** An address may give a list's name in place of its id. The lists may arrive only after it has been opened. */
function openNamedList() {
  const { view } = state.listing;
  if (!view.list_id || listOf(view.list_id)) return;
  const wanted = view.list_id.toLowerCase();
  const named = state.lists.find(({ name }) => name.toLowerCase() === wanted);
  if (!named) return;
  openView({ ...view, list_id: named.id });
  history.replaceState(history.state, "", addressOfState());
}

function goToAddress(first = false) {
  const search = new URLSearchParams(location.search);
  const [view, id] = [viewAt(search), search.get("todo")];
  // A date that is half typed reads as empty, and would be erased.
  for (const { name } of document.querySelectorAll<HTMLInputElement>("dialog input:invalid")) revertEdit(name);
  // Leaving the editor this way keeps its edits, as a click beside it does.
  while (state.sheet?.kind === "editor" && state.sheet.id !== id) saveEditor(state.sheet);
  const { sheet } = state;
  if (first || viewKey(view) !== viewKey(state.listing.view)) openView(view);
  const editor: EditorSheet | undefined = id ? { kind: "editor", id } : undefined;
  update({ browsing: location.hash === LISTS, sheet: openedEditor() ? sheet : editor });
}

export function startRouter() {
  /** Our own step back is under way. */
  let returning = false;

  function writeAddress() {
    document.title = state.today ? `${viewTitle(state.listing.view)} · Duebook` : "Duebook";
    const address = addressOfState();
    if (returning || address === here()) return;
    const typing = state.listing.view.query && !state.sheet && !state.browsing && /search=[^&#]*$/.test(here());
    const closes = /todo=|#sheet/.test(here());
    if (closes && history.state?.from === address) {
      returning = true;
      history.back();
    } else if (typing || location.hash === SHEET) history.replaceState(history.state, "", address);
    else history.pushState({ from: here() }, "", address);
  }

  addEventListener("popstate", () => {
    if (returning) update({});
    else goToAddress();
    returning = false;
  });
  goToAddress(true);
  const shared = SHARED_PARTS.flatMap((name) => new URLSearchParams(location.search).get(name) || []);
  if (shared.length) startShared(shared);
  // A reminder opens a todo with no step before it. One is made, so that Back leads to the app.
  const { sheet } = state;
  if (!history.state) update({ sheet: undefined });
  history.replaceState(history.state ?? {}, "", addressOfState());
  update({ sheet });
  onUpdate(openNamedList);
  onUpdate(writeAddress);
}
