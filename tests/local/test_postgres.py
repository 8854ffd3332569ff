"""The embedded Postgres: shared, private, and hard to break."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import psutil
import psycopg
import pytest

from duebook.domain.errors import SetupError
from duebook.local.postgres import ADMIN_ROLE, local_postgres, postgres_programs
from tests.support import wait_until
from tests.support.postgres import is_running, postgres_processes, signal_all

_USER = """
import sys, pathlib
from duebook.local.postgres import local_postgres
with local_postgres(pathlib.Path(sys.argv[1])) as postgres:
    print(postgres.url("postgres"), flush=True)
    sys.stdin.read()
"""

pytestmark = pytest.mark.slow


@contextmanager
def user_process(folder):
    """Prints the database's URL, and uses it until its stdin closes."""
    command = [sys.executable, "-c", _USER, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield process


def url_of(user):
    return user.stdout.readline().strip()


def run(url, query):
    with psycopg.connect(url) as connection:
        cursor = connection.execute(query)
        return cursor.fetchone()[0] if cursor.description else None


def answers(url):
    try:
        return run(url, "select true")
    except psycopg.OperationalError:
        return False


def test_users_that_start_together_share_one_instance_until_the_last_leaves(tmp_path):
    with ExitStack() as stack:
        *others, last = users = [stack.enter_context(user_process(tmp_path)) for _ in range(4)]
        (url,) = {url_of(user) for user in users}
        started = run(url, "select pg_postmaster_start_time()")
        processes = postgres_processes(tmp_path)
        for user in others:
            user.stdin.close()
            assert user.wait() == 0
        assert run(url, "select pg_postmaster_start_time()") == started
        last.stdin.close()
        assert last.wait() == 0
        assert not answers(url)
    assert psutil.wait_procs(processes, 30)[1] == []


def test_it_stops_when_its_last_user_is_killed(tmp_path):
    with user_process(tmp_path) as user:
        url = url_of(user)
        assert answers(url)
        user.kill()
    wait_until(lambda: not is_running(tmp_path))
    assert not answers(url)


def test_it_comes_back_at_the_same_address_after_being_killed(tmp_path):
    with local_postgres(tmp_path) as postgres:
        url = postgres.url(ADMIN_ROLE)
        run(url, "create table kept as select 7 as n")
        postmaster = postgres_processes(tmp_path)[0]
        postmaster.kill()
        postmaster.wait()
        wait_until(lambda: answers(url))
        assert run(url, "select n from kept") == 7


def test_after_a_power_cut_a_reused_process_id_and_a_taken_port_are_no_obstacle(tmp_path):
    with user_process(tmp_path) as user:
        url = url_of(user)
        run(url, "create table kept as select 7 as n")
        everything = [psutil.Process(user.pid), *psutil.Process(user.pid).children(recursive=True)]
        signal_all(everything, signal.SIGSTOP)
        signal_all(everything, signal.SIGKILL)
    pid_file = tmp_path / "postgres/data/postmaster.pid"
    _, _, _, port, *_ = lines = pid_file.read_text().splitlines()
    pid_file.write_text("\n".join([str(os.getpid()), *lines[1:]]))
    wait_until(lambda: not is_running(tmp_path))

    with socket.create_server(("127.0.0.1", int(port))), local_postgres(tmp_path) as postgres:
        assert run(postgres.url(ADMIN_ROLE), "select n from kept") == 7


def test_an_awkward_path_in_a_private_folder_works_and_no_permission_changes(tmp_path):
    private = tmp_path / "private"
    private.mkdir(0o700)
    folder = private / ('it\'s a $long, spaced "folder" é ' * 5).strip() / ("x" * 150)
    with local_postgres(folder) as postgres:
        run(postgres.url(ADMIN_ROLE), "create table kept as select 'Ünï 日本' as text")
    shutil.copytree(folder, tmp_path / "copy")

    for place in (folder, tmp_path / "copy"):
        with local_postgres(place) as postgres:
            assert run(postgres.url(ADMIN_ROLE), "select upper(text) from kept") == "ÜNÏ 日本"
    assert [stat.S_IMODE(each.stat().st_mode) for each in (private, folder, folder / "postgres")] == [0o700] * 3


def test_it_is_durable_and_closed_to_other_users(tmp_path):
    settings = ("fsync", "synchronous_commit", "listen_addresses", "unix_socket_directories", "server_encoding")
    with local_postgres(tmp_path) as postgres:
        url = postgres.url("supabase_admin")
        assert [run(url, f"show {name}") for name in settings] == ["on", "on", "127.0.0.1", "", "UTF8"]
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(url, password=postgres.password(ADMIN_ROLE))


def test_the_admin_role_has_only_the_rights_that_supabase_gives_it(postgres):
    url = postgres.new_database()
    run(postgres.as_role(url, "supabase_auth_admin"), "create table auth.users (id int primary key)")
    rights = "select array[rolsuper, rolcreaterole, rolbypassrls] from pg_roles where rolname = current_user"
    assert run(url, rights) == [False, True, True]
    run(url, "create table profiles (id int references auth.users); delete from auth.users where id = 1")
    assert not run(url, "select has_schema_privilege('auth', 'usage with grant option')")


def test_a_cluster_that_cannot_start_says_why(tmp_path):
    with local_postgres(tmp_path):
        pass
    (tmp_path / "postgres/data/PG_VERSION").write_text("9.6\n")
    with pytest.raises(SetupError, match="incompatible"), local_postgres(tmp_path):
        pass


def test_another_build_can_be_named(tmp_path, monkeypatch):
    programs = postgres_programs()
    monkeypatch.setenv("DUEBOOK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("DUEBOOK_POSTGRES_BIN", str(programs))
    with local_postgres(tmp_path) as postgres:
        assert answers(postgres.url(ADMIN_ROLE))
    assert not (tmp_path / "cache").exists()

    monkeypatch.setenv("DUEBOOK_POSTGRES_BIN", str(tmp_path))
    with pytest.raises(SetupError, match="DUEBOOK_POSTGRES_BIN"), local_postgres(tmp_path):
        pass
