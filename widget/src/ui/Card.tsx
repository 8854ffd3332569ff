/** The inline card: as many rows as fit without scrolling. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Todo } from "../model/types";
import { expand } from "../state/editing";
import { shownGroups } from "../state/selectors";
import { state } from "../state/store";
import { formatCount } from "../text/format";
import { t } from "../text/language";
import { countInView, Heading, takesNewTodos } from "./Heading";
import { Button } from "./Icon";
import { Banner, Placeholder, Toast, Warnings } from "./Notices";
import { QuickAdd } from "./QuickAdd";
import { Refusals } from "./Refusals";
import { Row } from "./Row";

const MAX_HEIGHT = 500;
const ROW_HEIGHT = 54;
/** The header, the add field and the footer, until they have been measured. */
const FRAME_HEIGHT = 160;

export function Card() {
  const { view, added, unloaded, ready } = state.listing;
  const searching = view.query || view.ids;
  const lines = state.failure || !ready ? [] : shownGroups().flatMap((group) => group.lines);
  // A parent's progress stands for its subtasks.
  const todos = lines.flatMap(({ todo, depth }) => (depth && !searching ? [] : todo));
  // Rows give way to whatever else is showing: chips, a banner, a refusal.
  const card = useRef<HTMLElement>(null);
  const [frame, setFrame] = useState(FRAME_HEIGHT);
  useLayoutEffect(() => {
    const rows = card.current?.querySelector<HTMLElement>(".rows");
    if (card.current && rows) setFrame(card.current.offsetHeight - rows.offsetHeight);
  });
  const room = Math.max(Math.floor((Math.min(state.room, MAX_HEIGHT) - frame) / ROW_HEIGHT), 1);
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
    <main ref={card} class="card">
      <Heading />
      <Banner />
      <Refusals />
      {shown.length ? (
        <ul class="rows">
          {shown.map((todo) => (
            <Row key={todo.id} todo={todo} view={view} knownDay={view.view === "today" ? state.today : undefined} />
          ))}
        </ul>
      ) : (
        <Placeholder />
      )}
      {takesNewTodos() && <QuickAdd />}
      <Warnings />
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
