/** From typed lines to new todos. */
import { addDays } from "../model/dates";
import { type Patches, withProgress } from "../model/optimistic";
import { LAST } from "../model/outline";
import { SOMEDAY } from "../model/status";
import type { Todo } from "../model/types";
import { todosIn } from "../model/views";
import { type Parsed, parse } from "../quick-add/parse";
import { dueInWords, isDayFirst, listLabel } from "../text/format";
import { t } from "../text/language";
import { perform, randomId } from "./outbox";
import { inbox, listOf, namesakeOf, sectionsOf, shownTodos, viewContext, writableLists } from "./selectors";
import { state, update } from "./store";
import { setStatus } from "./todo-actions";

const ID_LETTERS = 10;
const SHARED_TITLE = 200;

export type Reading = Parsed & { line: string };
let addedSoFar = 0;

export const linesOf = (text: string) => text.split("\n").filter((line) => line.trim());

/** What a line says. `ignored` holds the words of the chips that were taken back. */
export function readLine(line: string, ignored: string[], parent?: Todo): Reading {
  const lists = parent ? [] : writableLists().map((list) => ({ id: list.id, name: listLabel(list) }));
  function readFor(listId?: string) {
    const members = listOf(listId)?.members.filter(({ role }) => role !== "viewer") ?? [];
    return parse(line, { now: state.now, lists, members, ignored, dayFirst: isDayFirst() });
  }
  const reading = readFor(parent?.list_id ?? state.listing.view.list_id);
  // Who can be assigned depends on the list, which the line itself may name.
  return { line, ...(reading.fields.list_id ? readFor(reading.fields.list_id) : reading) };
}

export const namesakeFor = ({ fields, title }: Reading) =>
  namesakeOf(fields.list_id ?? state.listing.view.list_id ?? inbox()?.id, title);

function lastSection(reading: Reading) {
  const namesake = namesakeFor(reading);
  return namesake && sectionsOf(namesake.list_id).find((name) => name === namesake.section);
}

/** What a todo needs in order to show in the open view. */
function defaults(reading: Reading, parent?: Todo) {
  const { fields } = reading;
  if (parent) return { list_id: parent.list_id, parent: parent.id, tags: fields.tags };
  const { view, list_id = inbox()?.id, tags = [], assignee, day, someday } = state.listing.view;
  const due = view === "today" ? state.today : view === "upcoming" ? addDays(state.today, 1) : day;
  const elsewhere = fields.list_id && fields.list_id !== list_id;
  const allTags = [...new Set([...tags, ...(fields.tags ?? [])])];
  return {
    list_id,
    section: (!elsewhere && state.addingTo) || lastSection(reading),
    due: fields.repeat ? undefined : due,
    start: someday && !fields.due && !fields.repeat ? SOMEDAY : undefined,
    notes: state.draftNotes || undefined,
    assignee: assignee && state.me.id,
    tags: allTags.length ? allTags : undefined,
  };
}

/** The items of `add_todos`, and the todos that they should become. A line that is only a list's mark is left out. */
export function newTodos(lines: Reading[], parent?: Todo) {
  const readings = lines.filter((reading) => reading.title.trim());
  const items = readings.map((reading) => {
    const usual = defaults(reading, parent);
    return { ...usual, ...reading.fields, tags: usual.tags, title: reading.title.trim(), new_id: randomId(ID_LETTERS) };
  });
  const todos = items.map(
    ({ new_id, assignee, list_id = "", section, ...fields }): Todo => ({
      ...fields,
      id: new_id,
      list_id,
      completed: false,
      assignee_id: assignee,
      order: `${LAST + addedSoFar++}`,
      section: section ?? parent?.section,
    }),
  );
  const patches: Patches = Object.fromEntries(todos.map((todo) => [todo.id, todo]));
  return { items, todos, patches, ticked: todos.filter((_, place) => readings[place]?.completed) };
}

export function add(readings: Reading[], parent?: Todo) {
  const { items, todos, patches, ticked } = newTodos(readings, parent);
  if (!todos.length) return;
  const text = readings.map((reading) => reading.line).join("\n");
  const [first] = todos;
  const alone = { ...viewContext(), todos: new Map(todos.map((todo) => [todo.id, todo])) };
  const elsewhere = first && !parent && todos.length === 1 && !todosIn(state.listing, alone).length;
  const place =
    elsewhere && [listLabel(listOf(first.list_id)), first.due && dueInWords(first.due)].filter(Boolean).join(" · ");
  perform({
    tool: "add_todos",
    input: { todos: items },
    patches: withProgress(patches, shownTodos()),
    subject: t.named(todos),
    done: place ? t.didAddTo(todos, place) : t.didAdd(todos),
    typed: { text, editor: parent && { kind: "editor", id: parent.id, subtask: text } },
  });
  if (ticked.length) setStatus(ticked, "completed");
  const ids = todos.map((todo) => todo.id);
  if (!parent)
    update({
      listing: { ...state.listing, added: [...state.listing.added, ...ids] },
      reveal: { id: ids.at(-1) ?? "" },
      draftNotes: "",
    });
}

/** The server makes the copy and its open subtasks. A date that has passed becomes today, and theirs move with it. */
export function addCopy(todo: Todo) {
  const due = todo.due && todo.due < state.today ? state.today : undefined;
  const input = { todos: [{ copy_of: todo.id, due }] };
  perform({ tool: "add_todos", input, patches: {}, subject: t.named([todo]), done: t.didAdd([todo]) });
}

/** What another app shared: its first line stands in the add field, and the rest becomes the notes. */
export function startShared(parts: string[]) {
  const text = parts
    .filter((part, place) => !parts.slice(0, place).some((earlier) => earlier.includes(part)))
    .join("\n");
  const [first = "", ...rest] = text.trim().split("\n");
  const draft = [...(first.replace(/https?:\/\/\S+/g, "").trim() || first)].slice(0, SHARED_TITLE).join("");
  const draftNotes = draft === first && !first.includes("://") ? rest.join("\n") : text;
  update({ draft, draftNotes: draftNotes.trim() });
}
