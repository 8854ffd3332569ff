"""One list's part of a change, as data and in words. It names nothing that lies outside that list."""

from collections.abc import Callable

from duebook.domain.history.kinds import LISTS, kind_of
from duebook.domain.history.record import Action, Deed, Part, Verb
from duebook.domain.text import quoted

_TITLES_NAMED, _TITLE_CHARACTERS, _DEEDS_NAMED = 3, 60, 4
_WORDING: dict[Verb, str] = {
    "changed": "changed {fields} of {titles}",
    "scheduled_next": "scheduled the next {titles}",
    "moved_in": "moved in {titles}",
    "moved_out": "moved out {titles}",
    "commented": "commented on {titles}",
    "uncommented": "took back a comment on {titles}",
    "made_list": "made the list",
    "renamed_list": "renamed the list from {titles}",
    "archived_list": "archived the list",
    "unarchived_list": "unarchived the list",
    "deleted_list": "deleted the list",
    "restored_list": "restored the list",
    "changed_settings": "changed {fields}",
}


def summarize(part: Part, action: Action, title_of: Callable[[str], str]) -> None:
    """Sets the part's `outline` and `summary`."""
    deeds: dict[tuple[Verb, tuple[str, ...]], Deed] = {}
    for key in {**part.before, **part.after}:
        kind, own_id = kind_of(key)
        for verb, fields, subject in kind.deeds(own_id, part.before.get(key), part.after.get(key), action):
            deed = deeds.get((verb, fields)) or deeds.setdefault((verb, fields), Deed(verb, 0, [], fields))
            deed.count += 1
            if subject and deed.count <= _TITLES_NAMED:
                deed.titles.append(subject if kind is LISTS else title_of(subject)[: _TITLE_CHARACTERS + 1])
    in_order = sorted(deeds.values(), key=lambda deed: not deed.verb.endswith(("_list", "_settings")))
    part.outline = in_order[: 2 * _DEEDS_NAMED]
    phrases = [*map(_in_words, in_order[:_DEEDS_NAMED]), *(["and more"] if len(in_order) > _DEEDS_NAMED else [])]
    part.summary = "; ".join(phrases) or "nothing was left to revert"


def _in_words(deed: Deed) -> str:
    titles = ", ".join(quoted(title, _TITLE_CHARACTERS) for title in deed.titles)
    more = f" and {deed.count - _TITLES_NAMED:,} more" if deed.count > _TITLES_NAMED else ""
    fields = " and ".join(deed.fields).replace("_", " ") if deed.verb == "changed_settings" else ", ".join(deed.fields)
    return _WORDING.get(deed.verb, deed.verb + " {titles}").format(titles=titles + more, fields=fields)
