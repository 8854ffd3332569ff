/** The controls of the fields that are stored and shown as given. One that is not in CONTROLS gets a line of text. */
import type { ComponentChildren } from "preact";
import { timeOf } from "../../model/dates";
import type { PlainField } from "../../model/todo.generated";
import { PRIORITIES, type Todo } from "../../model/types";
import { edit } from "../../state/editing";
import { durationInWords } from "../../text/format";
import { t } from "../../text/language";
import { Choice, Field, type FieldProps, type Option } from "./fields";

const REMINDERS = [5, 10, 15, 30, 60, 120, 1440, 2880, 10080];
const ESTIMATES = [5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 240, 360, 480];

type Bound = Omit<FieldProps, "onChange"> & { onChange: (value: string | number) => void };
type Control = (field: Bound, todo: Todo) => ComponentChildren;

const asNumber = (field: Bound): FieldProps => ({ ...field, onChange: (text) => field.onChange(+text || "") });

/** The usual durations, and the todo's own if it is another. */
const durations = (usual: number[], own?: number, say = (words: string) => words) =>
  [...new Set(own ? [...usual, own] : usual)]
    .sort((a, b) => a - b)
    .map((minutes): Option => [`${minutes}`, say(durationInWords(minutes))]);

const priorities = (): Option[] => PRIORITIES.map((each) => [each, t[each]]);
const leads = ({ remind }: Todo) => durations(REMINDERS, remind, t.before);
const noLead = ({ due }: Todo) => (timeOf(due) ? t.whenDue : t.none);

const textLine: Control = ({ label, value, onChange }) => (
  <Field label={label}>
    <input dir="auto" aria-label={label} value={value} onInput={(event) => onChange(event.currentTarget.value)} />
  </Field>
);

const CONTROLS: Partial<Record<PlainField, Control>> = {
  priority: (field) => <Choice {...field} icon="priority" none={t.none} options={priorities()} />,
  remind: (field, todo) =>
    todo.due && <Choice {...asNumber(field)} icon="remind" none={noLead(todo)} options={leads(todo)} />,
  minutes: (field, todo) => (
    <Choice {...asNumber(field)} icon="minutes" none={t.none} options={durations(ESTIMATES, todo.minutes)} />
  ),
};

export const plainControl = (name: PlainField, todo: Todo) =>
  (CONTROLS[name] ?? textLine)(
    { label: t.plain[name], value: `${todo[name] ?? ""}`, onChange: (value) => edit({ [name]: value }) },
    todo,
  );
