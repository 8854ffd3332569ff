/** The editor's kinds of row. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SOMEDAY } from "../../model/status";
import type { Todo } from "../../model/types";
import { calendarDay } from "../../text/format";
import { t } from "../../text/language";
import { Button, Icon, type IconName } from "../Icon";
import { onEnter } from "../keyboard";

export interface FieldProps {
  label: string;
  icon?: IconName;
  value?: string;
  onChange: (value: string) => void;
}

export const Field = ({ label, icon, children }: { label: string; icon?: IconName; children: ComponentChildren }) => (
  <div class="field">
    {icon && <Icon name={icon} />}
    <span class="label">{label}</span>
    {children}
  </div>
);

export type Option = [value: string, label: string];

interface ChoiceProps extends FieldProps {
  options: Option[];
  /** The words for having no value, where that is allowed. */
  none?: string;
}

export const Choice = ({ value = "", options, none, onChange, ...field }: ChoiceProps) => (
  <Field {...field}>
    <select
      class={value ? "" : "unset"}
      aria-label={field.label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {none && <option value="">{none}</option>}
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  </Field>
);

const RANGES = {
  date: { min: "1900-01-01", max: "2999-12-31" },
  "datetime-local": { min: "1900-01-01T00:00", max: "2999-12-31T23:59" },
  time: {},
};

interface WhenProps extends FieldProps {
  type?: keyof typeof RANGES;
  /** The field that it edits. */
  name?: keyof Todo;
  onClear?: () => void;
}

export const When = ({
  value = "",
  type = "date",
  name,
  onChange,
  onClear = () => onChange(""),
  ...field
}: WhenProps) => (
  <Field {...field}>
    {value.length === 10 && name === "due" && type === "date" && (
      <small class="in-words">{calendarDay(value, "short")}</small>
    )}
    {!value && <span class="none">{t.none}</span>}
    <input
      type={type as "date"}
      name={name}
      class={value ? "" : "unset"}
      {...RANGES[type]}
      aria-label={field.label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
    {value && <Button kind="bare" icon="close" label={t.labelled(t.clear, field.label)} onClick={onClear} />}
  </Field>
);

/** While the box is empty the last number stands, and the editor will not save. */
export function Count({ value, unit, onChange, ...field }: FieldProps & { unit: string }) {
  const first = useRef(value);
  return (
    <Field {...field}>
      <input
        type="number"
        min="1"
        required
        aria-label={field.label}
        defaultValue={first.current}
        onInput={({ currentTarget: input }) => input.validity.valid && onChange(`${input.valueAsNumber}`)}
      />
      <span class="unit">{unit}</span>
    </Field>
  );
}

/** Grows with its text. With `onSubmit` it is one required line, which may wrap. */
export function Text({
  label,
  value = "",
  onChange,
  onSubmit,
  disabled,
}: FieldProps & { onSubmit?: () => void; disabled?: boolean }) {
  const element = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    // Not before the dialog is open, or there is nothing to measure.
    queueMicrotask(() => {
      const area = element.current;
      if (!area) return;
      area.style.height = "";
      area.style.height = `${area.scrollHeight}px`;
    });
  }, [value]);
  return (
    <textarea
      ref={element}
      class={onSubmit ? "title" : "notes"}
      rows={onSubmit ? 1 : 2}
      dir="auto"
      required={!!onSubmit}
      disabled={disabled}
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={onSubmit && onEnter(onSubmit)}
    />
  );
}

type SwitchProps = Pick<FieldProps, "label" | "icon"> & { on: boolean; onChange: (on: boolean) => void };

export const Switch = ({ on, onChange, ...field }: SwitchProps) => (
  <Field {...field}>
    <input type="checkbox" class="switch" aria-label={field.label} checked={on} onChange={() => onChange(!on)} />
  </Field>
);

export const Someday = ({ start, onChange }: { start?: string; onChange: (start: string) => void }) => (
  <Switch icon="someday" label={t.someday} on={start === SOMEDAY} onChange={(on) => onChange(on ? SOMEDAY : "")} />
);
