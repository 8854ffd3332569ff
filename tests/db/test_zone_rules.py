"""The server shows times by its zone rules and Postgres filters days by its own, so the two must agree."""

from importlib.resources import files

import psycopg

from duebook.doctor.database_checks import zones_that_differ
from duebook.domain.dates import zone_names
from duebook.local.zone_rules import update_zone_rules

OURS = files("tzdata") / "zoneinfo"


def test_the_local_postgres_reads_every_zone_as_the_server_does(stack):
    with psycopg.connect(stack.server_url) as db:
        assert zones_that_differ(db, set(zone_names().values())) == []


def test_other_rules_are_replaced_once_with_files_that_any_user_can_read(tmp_path):
    (tmp_path / "tzdata.zi").write_text("# version 2020a\n")
    (tmp_path / "Cuba").write_bytes(b"as in 2020")
    update_zone_rules(tmp_path)
    for name in ("Cuba", "America/Argentina/Salta", "tzdata.zi"):
        assert (tmp_path / name).read_bytes() == (OURS / name).read_bytes()
    assert all(path.stat().st_mode & 0o004 for path in tmp_path.rglob("*"))

    (tmp_path / "Cuba").unlink()
    update_zone_rules(tmp_path)
    assert not (tmp_path / "Cuba").exists()


def test_a_postgres_that_carries_its_rules_elsewhere_is_left_alone(tmp_path):
    update_zone_rules(tmp_path / "zoneinfo")
    assert not list(tmp_path.iterdir())
