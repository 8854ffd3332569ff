"""What happens to a data folder over the years: it mends itself, or one line says what to do."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from duebook.local.conda import ensure_program
from duebook.local.postgres import ADMIN_ROLE, local_postgres
from tests.local.test_postgres import answers, run
from tests.support import wait_until
from tests.support.cli import Cli

pytestmark = pytest.mark.slow
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can mount a disk or become another user")


@pytest.fixture(scope="module")
def used_folder(tmp_path_factory):
    """A data folder with the sample todos and a signing key."""
    cli = Cli(tmp_path_factory.mktemp("used"))
    with cli.serving("dev"):
        cli.run("sample")
    return cli.data, cli.run("export", "--format", "todotxt").stdout


def is_intact(cli, used_folder):
    return cli.run("export", "--format", "todotxt").stdout == used_folder[1] != ""


def test_a_copy_without_permissions_or_empty_folders_opens_and_is_private_again(cli, used_folder):
    for file in (path for path in used_folder[0].rglob("*") if path.is_file()):
        copy = cli.data / file.relative_to(used_folder[0])
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    assert is_intact(cli, used_folder)
    modes = [stat.S_IMODE((cli.data / name).stat().st_mode) for name in ("postgres", "signing_keys.json")]
    assert modes == [0o700, 0o600]


@pytest.mark.parametrize("content", [None, "", "[]"])
def test_a_lost_access_file_is_made_anew(cli, used_folder, content):
    shutil.copytree(used_folder[0], cli.data)
    access = cli.data / "postgres/access.json"
    access.unlink() if content is None else access.write_text(content)
    assert is_intact(cli, used_folder) and stat.S_IMODE(access.stat().st_mode) == 0o600


def test_an_access_file_lost_while_in_use_is_put_back(tmp_path):
    with local_postgres(tmp_path) as postgres:
        url = postgres.url(ADMIN_ROLE)
        (tmp_path / "postgres/access.json").unlink()
        with local_postgres(tmp_path) as joiner:
            assert joiner.url(ADMIN_ROLE) == url and answers(url)


def test_a_cache_that_a_cleaner_thinned_or_emptied_is_filled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("DUEBOOK_CACHE_DIR", str(tmp_path))
    programs = ensure_program("bzip2")
    for pattern in ("bin/bzip2", "**/*"):
        for file in [path for path in programs.parent.glob(pattern) if not path.is_dir()]:
            file.unlink()
        assert subprocess.run([ensure_program("bzip2") / "bzip2", "--help"], capture_output=True).returncode == 0


# A first run loads what it needs, as that user may not be able to read this Python's files.
_AS_ANOTHER_USER = """
import contextlib, os, sys, duebook.cli.commands
with contextlib.suppress(duebook.cli.DuebookError):
    duebook.cli.commands.app(["token", "no address"])
os.setgid(54321)
os.setuid(54321)
sys.argv[1:] = ["token", "me@localhost"]
duebook.cli.main()
"""


@needs_root
@pytest.mark.parametrize("roots", ["all of it", "postgres/data", "signing_keys.json", "the cache"])
def test_what_root_left_behind_is_named_with_the_command_that_mends_it(used_folder, roots):
    with tempfile.TemporaryDirectory() as home:
        data, cache = Path(home, "my data"), Path(home, "cache")
        shutil.copytree(used_folder[0], data)
        if roots != "all of it":
            subprocess.run(["chown", "-R", "54321:54321", home], check=True)
            cache.mkdir()
            os.chown(cache if roots == "the cache" else data / roots, 0, 0)
        Path(home).chmod(0o755)
        env = {"DUEBOOK_DATA_DIR": str(data), "DUEBOOK_CACHE_DIR": str(cache), "HOME": home}
        done = subprocess.run([sys.executable, "-c", _AS_ANOTHER_USER], env=env, capture_output=True, text=True)
    assert done.stderr.count("\n") == 1, done.stderr
    assert done.stderr.strip().endswith(
        "sudo chown -R 54321:54321 " + (str(cache) if roots == "the cache" else f"'{data}'")
    )


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]).returncode:
        pytest.skip("this machine does not allow mounting")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(2**16))
    return disk / "filler"


@needs_root
def test_too_small_a_disk_is_refused_before_anything_is_set_up(cli):
    with small_disk(cli.data, 30):
        assert f"The disk that holds {cli.data} is full" in cli.refused("sample")
        assert "DUEBOOK_CACHE_DIR" in cli.refused("sample", DUEBOOK_CACHE_DIR=str(cli.data / "cache"))


@needs_root
def test_on_a_full_disk_each_command_says_so_and_loses_nothing(cli, used_folder):
    with small_disk(cli.data, 120):
        shutil.copytree(used_folder[0], cli.data, dirs_exist_ok=True)
        (cli.data / "postgres/postgres.log").write_bytes(b"")  # or replacing it would make room for a start
        filler = fill(cli.data)
        for command in (["token", "me@localhost"], ["backup"], ["dev", "--port", "0"]):
            assert f"The disk that holds {cli.data} is full" in cli.refused(*command)
        filler.unlink()
        assert is_intact(cli, used_folder)


@needs_root
def test_a_running_postgres_that_a_full_disk_stops_is_explained_once_and_comes_back(tmp_path, capsys):
    with small_disk(tmp_path / "disk", 120) as disk, local_postgres(disk) as postgres:
        url, said = postgres.url(ADMIN_ROLE), []
        run(url, "create table kept as select 7 as n")
        filler = fill(disk)
        with pytest.raises(psycopg.OperationalError):  # Postgres stops when its journal finds no room
            run(url, "select pg_logical_emit_message(true, '', repeat('x', 10000000)) from generate_series(1, 9)")
        wait_until(lambda: said.append(capsys.readouterr().err) or "is full" in said[-1])
        filler.unlink()
        wait_until(lambda: answers(url))
        assert run(url, "select n from kept") == 7
    assert len(("".join(said) + capsys.readouterr().err).splitlines()) == 1
