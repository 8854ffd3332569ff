// Prints the app's own verdicts on the todos of a reply, which it reads from standard input.
import { readFileSync } from "node:fs";
import { dayOf, localMoment } from "../../widget/src/model/dates";
import { localTodo } from "../../widget/src/model/local-todo";
import { isForToday, isOnHold, isOverdue, isSomeday, recipientsOf } from "../../widget/src/model/status";

const reply = JSON.parse(readFileSync(0, "utf8"));
const instant = Date.parse(reply.now);
const now = localMoment(instant, reply.timezone);
const today = dayOf(now);
const listOf = (todo) => reply.lists.find((list) => list.id === todo.list_id);
const todos = new Map(reply.tasks.map((todo) => [todo.id, localTodo(todo, reply.timezone, listOf(todo))]));
const titles = (rule) => [...todos.values()].filter(rule).map((todo) => todo.title);
const verdicts = {
  overdue: titles((todo) => isOverdue(todo, todos, { instant, now, today })),
  today: titles((todo) => isForToday(todo, todos, today)),
  "on hold": titles((todo) => isOnHold(todo, todos, today)),
  someday: titles((todo) => isSomeday(todo, todos)),
  recipients: Object.fromEntries(
    [...todos.values()].map((todo) => [todo.title, recipientsOf(todo, listOf(todo)).map(({ name }) => name)]),
  ),
};
process.stdout.write(JSON.stringify(verdicts));
