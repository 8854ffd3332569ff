import { useState } from "preact/hooks";
import { bareTag } from "../../model/views";
import { t } from "../../text/language";
import { Icon } from "../Icon";
import { onEnter } from "../keyboard";
import { RemovableChip } from "../QuickAdd";

/** Commas part tags, and so does a # that begins a word. */
const tagsIn = (typed: string) =>
  typed
    .split(/[,，、]|\s(?=[#＃])/)
    .map((tag) => bareTag(tag.trim()))
    .filter((tag) => tag && tag !== "#");

/** What is being typed already counts, so saving without Enter keeps it. */
export function Tags({ tags = [], onChange }: { tags?: string[]; onChange: (tags: string[]) => void }) {
  const [text, setText] = useState("");
  const chips = [...new Set(tags.slice(0, tags.length - tagsIn(text).length))];
  const change = (settled: string[], typed: string) => {
    setText(typed);
    onChange([...settled, ...tagsIn(typed)]);
  };
  const without = (tag: string) => chips.filter((other) => other !== tag);
  return (
    <div class="field">
      <Icon name="tags" />
      <div class="tags">
        {chips.map((tag) => (
          <RemovableChip key={tag} words={tag} does={t.remove} onClick={() => change(without(tag), text)} />
        ))}
        <input
          dir="auto"
          aria-label={t.addTag}
          placeholder={t.addTag}
          value={text}
          onInput={(event) => change(chips, event.currentTarget.value)}
          onKeyDown={onEnter(() => setText(""))}
        />
      </div>
    </div>
  );
}
