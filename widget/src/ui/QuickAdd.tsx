/** The add field. Whatever it reads in a line shows as a chip, which a click takes back. Each line is a todo. */
import { useRef, useState } from "preact/hooks";
import { MOST_ADDED, type Todo } from "../model/types";
import { bareTag } from "../model/views";
import type { Chip } from "../quick-add/parse";
import { add, linesOf, namesakeFor, type Reading, readLine } from "../state/adding";
import { inbox, listOf, memberName } from "../state/selectors";
import { state, update } from "../state/store";
import { dayPhrase, dueInWords, durationInWords, listLabel, repeatInWords, timeInWords } from "../text/format";
import { t } from "../text/language";
import { Button, Icon, type IconName, keepFocus } from "./Icon";
import { onEnter } from "./keyboard";

/** The comma in "1,000" separates nothing. */
const SEPARATOR = /, +|[，、] */;

function meaningOf({ kind, text }: Chip, { fields }: Reading, parent?: Todo): [IconName, string | undefined] {
  const { due = "", deadline = "", repeat = "", priority = "low", assignee } = fields;
  const listId = fields.list_id ?? parent?.list_id ?? state.listing.view.list_id ?? inbox()?.id ?? "";
  const lasting = fields.minutes ? ` · ${durationInWords(fields.minutes)}` : "";
  if (kind === "due") return ["upcoming", dueInWords(due) + lasting];
  if (kind === "repeat")
    return ["repeat", `${repeatInWords(repeat)} ${repeat.includes("BYHOUR") ? "" : timeInWords(due)}`.trim() + lasting];
  if (kind === "deadline") return ["deadline", t.deadlineOn(dayPhrase(deadline))];
  if (kind === "list") return ["list", listLabel(listOf(listId))];
  if (kind === "priority") return ["priority", t[priority]];
  if (kind === "assignee") return ["assignee", memberName(listId, assignee)];
  return ["tags", fields.tags?.findLast((tag) => text.includes(tag)) ?? bareTag(text)];
}

interface ChipProps {
  icon?: IconName;
  words?: string;
  does: string;
  onClick: () => void;
}

export const RemovableChip = ({ icon, words, does, onClick }: ChipProps) => (
  <button
    type="button"
    class="chip"
    aria-label={`${words}. ${does}`}
    title={does}
    onMouseDown={keepFocus}
    onClick={onClick}
  >
    {icon && <Icon name={icon} />}
    <bdi>{words}</bdi>
    <Icon name="close" />
  </button>
);

/** The typed text with its chips' words marked. It lies behind the field, and gives the field its height. */
function marked(text: string, chips: Chip[]) {
  const pieces = chips.flatMap(({ start, end }, place) => [
    text.slice(chips[place - 1]?.end ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return [...pieces, text.slice(chips.at(-1)?.end ?? 0), " "];
}

interface Props {
  parent?: Todo;
  text: string;
  /** The words of the chips that were taken back. */
  ignored: string[];
  onChange: (text: string, ignored: string[]) => void;
}

/** No form: a sandboxed frame may not submit one. */
export function AddField({ parent, text, ignored, onChange }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const [focused, setFocused] = useState(false);
  const lines = linesOf(text);
  const readings = lines.slice(0, MOST_ADDED).map((line) => readLine(line, ignored, parent));
  const [first] = readings;
  const several = readings.length > 1;
  const section = !parent && state.addingTo;
  const namesake = first && !several && !parent && namesakeFor(first);
  // A chip would go with only one of the pieces.
  const pieces = several || first?.chips.length ? [] : text.split(SEPARATOR).filter((piece) => piece.trim());
  const label = parent ? t.addSubtask : t.addTodo;

  function submit() {
    if (!first) return;
    add(readings, parent);
    const rest = lines.slice(MOST_ADDED).join("\n");
    onChange(rest, rest ? ignored : []);
  }

  const chipsOf = (reading: Reading) =>
    reading.chips.map((chip) => {
      const [icon, words] = meaningOf(chip, reading, parent);
      function takeBack() {
        onChange(text, [...ignored, chip.text]);
        field.current?.focus();
      }
      return (
        <RemovableChip key={chip.start} icon={icon} words={words} does={t.keepAsText(chip.text)} onClick={takeBack} />
      );
    });

  return (
    <div class="add">
      <div class="entering">
        <Icon name="add" />
        <div class="growing">
          <div aria-hidden dir="auto">
            {marked(text, first?.line === text ? first.chips : [])}
          </div>
          <textarea
            ref={field}
            rows={1}
            dir="auto"
            aria-label={label}
            placeholder={focused && !parent ? t.addExample : label}
            onFocus={() => setFocused(true)}
            onBlur={() => setFocused(false)}
            enterkeyhint="send"
            value={text}
            onInput={({ currentTarget: { value } }) => onChange(value, value ? ignored : [])}
            onKeyDown={(event) => event.shiftKey || event.ctrlKey || event.metaKey || onEnter(submit)(event)}
          />
        </div>
        {first && <Button label={several ? t.addMany(readings.length) : t.add} keepsFocus onClick={submit} />}
      </div>
      <div class="chips" aria-live="polite">
        {section && (
          <RemovableChip icon="section" words={section} does={t.clear} onClick={() => update({ addingTo: "" })} />
        )}
        {!parent && state.draftNotes && (
          <RemovableChip
            icon="notes"
            words={state.draftNotes}
            does={t.remove}
            onClick={() => update({ draftNotes: "" })}
          />
        )}
        {several
          ? readings.map(
              (reading, place) =>
                reading.chips.length > 0 && (
                  <div key={place} class="pasted">
                    <bdi>{reading.title}</bdi>
                    {chipsOf(reading)}
                  </div>
                ),
            )
          : first && chipsOf(first)}
        {namesake && !namesake.completed && <small>{t.alreadyIn(listLabel(listOf(namesake.list_id)))}</small>}
        {pieces.length > 2 && (
          <Button
            kind="plain"
            label={t.split(pieces.length)}
            keepsFocus
            onClick={() => onChange(pieces.join("\n"), ignored)}
          />
        )}
      </div>
    </div>
  );
}

export function QuickAdd() {
  const [ignored, setIgnored] = useState<string[]>([]);
  function onChange(draft: string, words: string[]) {
    setIgnored(words);
    update({ draft });
  }
  return <AddField text={state.draft} ignored={ignored} onChange={onChange} />;
}
