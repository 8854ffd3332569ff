"""The lists of a todo's columns that SQL functions take in as `:name`. scripts/generate_migration.py fills them in."""

from duebook.domain.fields import BLANKS, GIVEN_COLUMNS, TEXT_COLUMNS, UNSHOWN_COLUMNS
from duebook.domain.todo import Todo

# db/saving.py derives these from a todo's text.
_DERIVED = ("search", "tag_keys", "section_key")
# Most todos have nothing else to show.
_USUAL = ("id", "list_id", "title", "due_on", "due_at", "priority", "tags", "added_at", "added_by", "position")
# A struct leaves out what is blank, yet these columns take no null.
_BLANK_SQL = {repr(()): "'{}'", repr(False): "false", repr(0): "0"}


def column_lists() -> dict[str, list[str]]:
    # Each reader cuts the notes to its need.
    loaded = [column for column in Todo.__struct_fields__ if column != "notes"]
    shown = [column for column in loaded if column not in UNSHOWN_COLUMNS]
    written = [column for column in (*Todo.__struct_fields__, *_DERIVED) if column not in GIVEN_COLUMNS]
    blanks = {column: _BLANK_SQL.get(repr(blank)) for column, blank in (BLANKS | {"tag_keys": ()}).items()}
    return {
        "text_columns": [f"t.{column}" for column in TEXT_COLUMNS],
        "loaded_columns": loaded,
        "shown_columns": [f"t.{column}" for column in shown],
        "usual_columns": [f"t.{column}" for column in shown if column in _USUAL],
        "unusual_values": [
            f"nullif(t.{column}, {blanks[column]})" if blanks.get(column) else f"t.{column}"
            for column in shown
            if column not in _USUAL
        ],
        "written_columns": written,
        "inserted_values": [
            f"coalesce({column}, {blanks[column]})" if blanks.get(column) else column for column in written
        ],
        "patched_values": [f"case when patch ? '{column}' then new.{column} else t.{column} end" for column in written],
    }
