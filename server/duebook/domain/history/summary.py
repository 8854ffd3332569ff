"""One list's part of a change, in words. It names nothing that lies outside that list."""

from collections import defaultdict
from collections.abc import Callable

from duebook.domain.history.difference import SETTINGS, Action, Part, Values, field_of, list_id_of
from duebook.domain.text import quoted

_TITLES_NAMED = 3


def summarize(part: Part, action: Action, title_of: Callable[[str], str]) -> str:
    phrases: list[str] = []
    todos_by_verb: defaultdict[str, list[str]] = defaultdict(list)
    for key in {**part.before, **part.after}:
        before, after = part.before.get(key), part.after.get(key)
        if key == SETTINGS:
            phrases.append("changed " + " and ".join(name.replace("_", " ") for name in after or ()))
        elif list_id_of(key):
            phrases.extend(_list_phrases(before, after or {}))
        else:
            todos_by_verb[_verb(before, after, action)].append(key)
    for verb, ids in todos_by_verb.items():
        titles = ", ".join(quoted(title_of(todo_id), 60) for todo_id in ids[:_TITLES_NAMED])
        more = f" and {len(ids) - _TITLES_NAMED:,} more" if len(ids) > _TITLES_NAMED else ""
        phrases.append(f"{verb} {titles}{more}")
    return "; ".join(phrases if len(phrases) <= 4 else [*phrases[:4], "and more"]) or "nothing was left to revert"


def _verb(before: Values | None, after: Values | None, action: Action) -> str:
    if after is None:
        return "removed" if before and "id" in before else "moved out"
    if before is None:
        return "moved in" if after else {"add": "added", "import": "imported"}.get(action, "scheduled the next")
    if "trashed_at" in after:
        return "deleted" if after["trashed_at"] else "restored"
    if "completed_at" in after:
        return "completed" if after["completed_at"] else "reopened"
    return f"changed {', '.join(sorted(set(map(field_of, after))))} of"


def _list_phrases(before: Values | None, after: Values) -> list[str]:
    if before is None:
        return ["made the list"]
    phrases = []
    if "name" in after:
        phrases.append(f"renamed the list from {quoted(before['name'])}")
    if "archived" in after:
        phrases.append("archived the list" if after["archived"] else "unarchived the list")
    if "deleted_at" in after:
        phrases.append("deleted the list" if after["deleted_at"] else "restored the list")
    return phrases
