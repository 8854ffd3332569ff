"""One list's part of a change, as data and in words. It names nothing that lies outside that list."""

from collections.abc import Callable

from duebook.domain.history.kinds import kind_of
from duebook.domain.history.record import Action, Event, Part, Verb
from duebook.domain.text import quoted

_TITLES_NAMED, _TITLE_CHARACTERS, _EVENTS_NAMED = 3, 60, 4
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
    events: dict[tuple[Verb, tuple[str, ...]], Event] = {}
    for key in {**part.before, **part.after}:
        kind, own_id = kind_of(key)
        for verb, fields, subject in kind.events(own_id, part.before.get(key), part.after.get(key), action):
            event = events.get((verb, fields)) or events.setdefault((verb, fields), Event(verb, 0, [], fields))
            event.count += 1
            if subject and event.count <= _TITLES_NAMED:
                event.titles.append(subject if verb == "renamed_list" else title_of(subject)[: _TITLE_CHARACTERS + 1])
    in_order = sorted(events.values(), key=lambda event: not event.verb.endswith(("_list", "_settings")))
    part.outline = in_order[: 2 * _EVENTS_NAMED]
    phrases = [*map(_in_words, in_order[:_EVENTS_NAMED]), *(["and more"] if len(in_order) > _EVENTS_NAMED else [])]
    part.summary = "; ".join(phrases) or "nothing was left to revert"


def _in_words(event: Event) -> str:
    titles = ", ".join(quoted(title, _TITLE_CHARACTERS) for title in event.titles)
    more = f" and {event.count - _TITLES_NAMED:,} more" if event.count > _TITLES_NAMED else ""
    fields = (
        " and ".join(event.fields).replace("_", " ") if event.verb == "changed_settings" else ", ".join(event.fields)
    )
    return _WORDING.get(event.verb, event.verb + " {titles}").format(titles=titles + more, fields=fields)
