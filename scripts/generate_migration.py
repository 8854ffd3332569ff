"""Writes a migration of the functions and views in `schema/` that differ from what `migrations/` last made them.

    uv run python scripts/generate_migration.py [FILE]

FILE, an unreleased migration that this script wrote, is written anew instead of adding another.
"""

import re
import sys
from datetime import UTC, datetime
from pathlib import Path

from duebook.db.columns import column_lists

ROOT = Path(__file__).parent.parent
MIGRATIONS, SCHEMA = ROOT / "migrations", ROOT / "schema"
RELEASED = SCHEMA / "released.sha256"

_HEAD = """\
-- Generated from schema/ by scripts/generate_migration.py.

-- So that a function may name one that is made further down.
set check_function_bodies = off;
"""
_TAIL = """
-- end of schema/

reset check_function_bodies;
revoke execute on all routines in schema duebook from public;
"""
# Replacing a view shuts its readers out.
_BEFORE_VIEWS = """
-- end of schema/functions

-- Every call starts at this table, so none now holds one view while it waits for another.
do $$ begin lock table duebook.profiles; end $$;
"""
_VIEW = "create or replace view"
_SECTION = re.compile(r"^-- schema/(\S+)\n(.*?)(?=\n-- (?:end of )?schema/)", re.MULTILINE | re.DOTALL)


def sql_of(path: Path) -> str:
    """With each `:name` of db/columns.py filled in, as psql would fill in a variable."""
    sql = path.read_text(encoding="utf-8")
    for name, columns in column_lists().items():
        sql = sql.replace(
            f":{name}", ",\n      ".join(", ".join(columns[at : at + 4]) for at in range(0, len(columns), 4))
        )
    return sql


def changed_files(without: Path | None = None) -> dict[str, str]:
    """Their SQL, by their path in `schema/`."""
    migrated: dict[str, str] = {}
    for migration in sorted(MIGRATIONS.glob("*.sql")):
        if migration != without:
            migrated.update(_SECTION.findall(migration.read_text(encoding="utf-8")))
    # Tables lie one folder deeper, and are migrated by hand.
    wanted = {path.relative_to(SCHEMA).as_posix(): sql_of(path) for path in sorted(SCHEMA.glob("*/*.sql"))}
    return {name: sql for name, sql in wanted.items() if migrated.get(name) != sql}


def _next_migration() -> Path:
    latest = max(int(path.name.partition("_")[0]) for path in MIGRATIONS.glob("*.sql"))
    return MIGRATIONS / f"{max(latest + 1, int(f'{datetime.now(UTC):%Y%m%d%H%M%S}'))}_functions.sql"


def main() -> None:
    target = Path(sys.argv[1]).absolute() if sys.argv[1:] else _next_migration()
    if target.name in RELEASED.read_text(encoding="utf-8").split():
        sys.exit(f"{target.name} is released, and so frozen. Give no FILE, to add a migration.")
    if not (changed := changed_files(without=target)):
        print("The migrations already hold every function and view in schema/.")
        return
    sections = [f"\n-- schema/{name}\n{sql}" for name, sql in changed.items()]
    functions = "".join(section for section in sections if _VIEW not in section)
    views = "".join(section for section in sections if _VIEW in section)
    target.write_text(_HEAD + functions + (views and _BEFORE_VIEWS + views) + _TAIL, encoding="utf-8")
    print(f"Wrote {target.name}, with {len(changed)} of the files in schema/.")


if __name__ == "__main__":
    main()
