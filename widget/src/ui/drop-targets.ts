/** Where a row, a section or a date may be dropped. */
import type { DateField } from "../model/calendar";
import type { Todo } from "../model/types";
import { moveSection, moveTo, placesFor } from "../state/ordering";
import { isBoard, isInDayOrder, shownTodos } from "../state/selectors";
import { moveToDay } from "../state/todo-actions";
import type { FindTarget, Target } from "./dragging";

const LINE = 2;
/** A gap in the column under the pointer is nearer than any in another. */
const SIDEWAYS = 1000;

const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(`main :is(${selector})`)];
const current = (todo: Todo) => shownTodos().get(todo.id) ?? todo;
const isUnder = (todo: Todo | undefined, id?: string): boolean =>
  !!todo?.parent && (todo.parent === id || isUnder(shownTodos().get(todo.parent), id));

function nearest(targets: Target[], x: number, y: number) {
  const distance = ({ box }: Target) => Math.max(box.left - x, x - box.right, 0) * SIDEWAYS + Math.abs(box.top - y);
  return targets.sort((a, b) => distance(a) - distance(b))[0];
}

/** The gaps between the rows that are drawn. */
export function gapsFor(todo: Todo): FindTarget {
  const places = placesFor(todo);
  const behind = new Map(places.map((place) => [place.after?.id ?? `top ${place.section}`, place]));
  const parent = isInDayOrder() ? undefined : todo.parent;
  return (x, y) => {
    const gaps: Target[] = [];
    let open: (Target & { after?: string }) | undefined;
    for (const element of all("[data-section], .row .body")) {
      const { id = "", section } = element.dataset;
      const { left, width, bottom } = (element.closest(".row") ?? element).getBoundingClientRect();
      const key =
        section !== undefined ? !parent && `top ${section}` : id === parent ? `top ${places[0]?.section}` : id;
      const place = behind.get(key || "");
      if (place) {
        const box = new DOMRect(left, bottom, width, LINE);
        open = { box, after: place.after?.id, drop: () => moveTo(current(todo), place) };
        gaps.push(open);
      }
      // The gap behind a todo lies below its subtasks.
      else if (open && isUnder(shownTodos().get(id), open.after)) open.box.y = bottom;
    }
    return nearest(gaps, x, y);
  };
}

/** A section takes the place of the one that it is dropped on. */
export const placesForSection =
  (listId: string, name: string, names: string[]): FindTarget =>
  (x, y) => {
    const headings = all("[data-section]").filter(({ dataset }) => dataset.section);
    const targets = headings.map((heading) => ({
      box: heading.getBoundingClientRect(),
      drop: () => moveSection(listId, name, names.indexOf(heading.dataset.section ?? "") - names.indexOf(name)),
    }));
    return isBoard() ? nearest(targets, x, y) : (targets.findLast(({ box }) => box.top <= y) ?? targets[0]);
  };

export const daysFor =
  (todo: Todo, field: DateField): FindTarget =>
  (x, y) => {
    const cell = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-day]");
    const day = cell?.dataset.day;
    return day ? { box: cell.getBoundingClientRect(), drop: () => moveToDay(current(todo), field, day) } : undefined;
  };
