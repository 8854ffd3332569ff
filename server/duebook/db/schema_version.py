"""A server works only on the schema of its own version, which is that of its last migration."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the migrations inside the package; a checkout has them at its top.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parents[1] / "migrations"
SCHEMA_VERSION = max((path.name.partition("_")[0] for path in MIGRATIONS.glob("[0-9]*_*.sql")), default="")
# Ends every statement that the server sends, so that on another schema none does anything.
ON_OUR_SCHEMA = f"from duebook.require_schema('{SCHEMA_VERSION}')"
