/** Choosing several todos to change together. */
import { MOST_CHANGED, type Todo } from "../model/types";
import { formatCount } from "../text/format";
import { t } from "../text/language";
import { loadMore } from "./queries";
import { canWrite, todosOnScreen } from "./selectors";
import { state, update } from "./store";

let anchor = "";

const selectableIds = () => todosOnScreen().flatMap((todo) => (canWrite(todo.list_id) ? todo.id : []));

export const selectedTodos = () => todosOnScreen().filter((todo) => state.selected?.has(todo.id));
export const stopSelecting = () => update({ selected: undefined });

/** Toggles one todo, or with `range` takes in all from the last one chosen. */
export function select({ id }: Todo, range: boolean) {
  const selected = new Set(state.selected);
  if (range && selected.has(anchor)) {
    const ids = selectableIds();
    const ends = [ids.indexOf(anchor), ids.indexOf(id)];
    for (const between of ids.slice(Math.min(...ends), Math.max(...ends) + 1)) selected.add(between);
  } else if (!selected.delete(id)) selected.add(id);
  anchor = id;
  update({ selected });
}

export async function selectAll() {
  await loadMore(MOST_CHANGED);
  if (!state.selected) return;
  const ids = selectableIds();
  update({ selected: new Set(ids.slice(0, MOST_CHANGED)) });
  if (ids.length + state.listing.unloaded > MOST_CHANGED)
    update({ notice: { text: t.atOnce(formatCount(MOST_CHANGED)) } });
}
