/** The inline card: as many rows as fit without scrolling. */
import type { Todo } from "../model/types";
import { expand } from "../state/editing";
import { shownGroups } from "../state/shown";
import { state } from "../state/store";
import { t } from "../text/language";
import { formatCount } from "../text/words";
import { countInView, Heading, takesNewTodos } from "./Heading";
import { Button } from "./Icon";
import { Banner, Placeholder, Toast } from "./Notices";
import { QuickAdd } from "./QuickAdd";
import { Refusals, refusedActions } from "./Refusals";
import { Row } from "./Row";

const MAX_HEIGHT = 500;
const ROW_HEIGHT = 54;
/** The header, the add field and the footer. */
const FRAME_HEIGHT = 160;

/** How many rows give way to what else is showing. */
function rowsTaken() {
  const { connection, draft } = state;
  return +(connection !== "online") + (refusedActions().length ? 3 : 0) + (draft.includes("\n") ? 4 : +!!draft);
}

export function Card() {
  const { view, added, unloaded, ready } = state.feed;
  const searching = view.query || view.ids;
  const lines = state.failure || !ready ? [] : shownGroups().flatMap((group) => group.lines);
  // A parent's progress stands for its subtasks.
  const todos = lines.flatMap(({ todo, depth }) => (depth && !searching ? [] : todo));
  const fitting = Math.floor((Math.min(state.room, MAX_HEIGHT) - FRAME_HEIGHT) / ROW_HEIGHT);
  const room = Math.max(fitting - rowsTaken(), 1);
  // New todos stay next to the field where they were typed.
  const isNew = (todo: Todo) => added.includes(todo.id);
  const fresh = todos
    .filter(isNew)
    .sort((a, b) => added.indexOf(a.id) - added.indexOf(b.id))
    .slice(-room);
  const shown = [...todos.filter((todo) => !isNew(todo)).slice(0, room - fresh.length), ...fresh];
  const hidden = countInView() - shown.filter((todo) => searching || !todo.completed).length;
  const cut = hidden > 0 && (todos.length > shown.length || unloaded > 0);

  return (
    <main class="card">
      <Heading />
      <Banner />
      <Refusals />
      {shown.length ? (
        <ul>
          {shown.map((todo) => (
            <Row key={todo.id} todo={todo} view={view} knownDay={view.view === "today" ? state.today : undefined} />
          ))}
        </ul>
      ) : (
        <Placeholder />
      )}
      {takesNewTodos() && <QuickAdd />}
      {ready && (
        <footer>
          <Toast />
          {cut && !state.notice && <span class="count">{t.more(formatCount(hidden))}</span>}
          <Button icon="expand" label={t.showAll} onClick={expand} />
        </footer>
      )}
    </main>
  );
}
