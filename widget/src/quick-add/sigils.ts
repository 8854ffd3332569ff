/** The sigils that name a field: #list, @tag, +Member or @Member, p1 and {deadline}. */

import { chineseDay } from "./chinese-dates";
import { longest, type Matcher, phrase, sequence } from "./combinators";
import { isTooFar } from "./date-math";
import { englishDay } from "./english-dates";

export interface Named {
  id: string;
  name: string;
}

const NAME_CHARACTERS = 100;
const PRIORITIES = ["high", "medium", "low"] as const;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** A tag has a letter in it, so "#12" stays a number. */
const TAG = /[#@]([\p{L}\p{N}](?:[\p{L}\p{N}\p{M}]|[-_/.:&'’](?=[\p{L}\p{N}])){0,100})/uy;

const exactKey = (name: string) => name.normalize("NFKC").toLowerCase();
const looseKey = (name: string) =>
  name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Each key's id, or "" for a key that several share. */
function idsByKey(named: Named[], keyOf: (name: string) => string): Map<string, string> {
  const ids = new Map<string, string>();
  for (const { id, name } of named) {
    const key = keyOf(name);
    if (key) ids.set(key, ids.has(key) && ids.get(key) !== id ? "" : id);
  }
  return ids;
}

/** The longest run of whole words after `sign` that is a name: as it is written, or else without its decoration. */
function nameAfter(sign: string, field: "list_id" | "assignee", named: Named[], short: Named[] = []): Matcher {
  let indexes: Map<string, string>[] | undefined;
  return ({ typed, normalized }, start) => {
    if (normalized[start] !== sign || normalized[start + 1] === " ") return;
    indexes ??= [idsByKey(named, exactKey), idsByKey(named, looseKey), idsByKey(short, looseKey)];
    const [exact, loose, shortened] = indexes;
    for (let end = Math.min(normalized.length, start + 1 + NAME_CHARACTERS); end > start + 1; end--) {
      if (/^[-_/'’]?[\p{L}\p{N}]/u.test(normalized.slice(end, end + 2))) continue;
      const name = typed.slice(start + 1, end);
      const key = WORD_CHARACTER.test(name.slice(-1)) && !/[#@+,]/.test(name) ? looseKey(name) : "";
      const id = exact?.get(exactKey(name)) || loose?.get(key) || shortened?.get(key);
      if (id) return { start, end, slots: { [field]: id } };
    }
  };
}

const tag: Matcher = ({ typed, normalized }, start) => {
  TAG.lastIndex = start;
  const name = TAG.exec(normalized)?.[1] ?? "";
  if (name.length > NAME_CHARACTERS || !/\p{L}/u.test(name)) return;
  const end = start + 1 + name.length;
  return { start, end, slots: { tag: typed.slice(start + 1, end) } };
};

const priority = phrase("p([1-3])", ([digit]) => ({ priority: PRIORITIES[Number(digit) - 1] }));

const deadline = sequence(["\\{(?:by |on )?", longest(englishDay, chineseDay), "之?前?\\}"], ({ day }, { today }) =>
  day && !isTooFar(day, today) ? { deadline: day } : undefined,
);

export function sigils(lists: Named[], members: Named[]): Matcher {
  const firstNames = members.map(({ id, name }) => ({ id, name: name.split(" ")[0] ?? "" }));
  return longest(
    nameAfter("#", "list_id", lists),
    nameAfter("+", "assignee", members, firstNames),
    // Before the tag, as the first of two equally long matches wins.
    nameAfter("@", "assignee", members, firstNames),
    tag,
    priority,
    deadline,
  );
}
