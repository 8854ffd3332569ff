"""Where a filter and a change that names a todo set the same field, the named change wins, in any order."""

from collections.abc import Iterable

from msgspec import structs

from duebook.domain.names import bare
from duebook.domain.requests import Edit

# The field that each of these arguments sets. The others set the field of their own name.
_FIELD_OF = {
    "shift_days": "due",
    "series": "due",
    "time": "due",
    "shift_deadline": "deadline",
    "append_notes": "notes",
    "on": "status",
}
_NOT_COMPETING = (
    "id",
    "find",
    "where",
    "was",
    "comment",
    "spent",
    "timer",
    "add_tags",
    "remove_tags",
    "plain",
    "clear",
)
_UNSET = Edit()


def _arguments_set(edit: Edit) -> list[str]:
    return [
        name
        for name in Edit.__struct_fields__
        if name not in _NOT_COMPETING and getattr(edit, name) != getattr(_UNSET, name) and (name != "on" or edit.status)
    ]


def yielding_to(edit: Edit, named: Iterable[Edit]) -> Edit:
    """The filter's edit without what these changes to the same todo set."""
    named = list(named)
    taken = {_FIELD_OF.get(name, name) for each in named for name in (*_arguments_set(each), *each.plain, *each.clear)}
    tags = {bare(tag) for each in named for tag in (*each.add_tags, *each.remove_tags)}
    sets_tags = "tags" in taken

    def is_free(name: str) -> bool:
        return _FIELD_OF.get(name, name) not in taken

    return structs.replace(
        edit,
        **{name: getattr(_UNSET, name) for name in _arguments_set(edit) if not is_free(name)},
        plain={name: value for name, value in edit.plain.items() if is_free(name)},
        clear=tuple(name for name in edit.clear if is_free(name) and not (name == "tags" and tags)),
        add_tags=tuple(tag for tag in edit.add_tags if not sets_tags and bare(tag) not in tags),
        remove_tags=tuple(tag for tag in edit.remove_tags if bare(tag) not in tags),
    )
