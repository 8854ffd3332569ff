"""Behind Supabase's pooler, an idle connection is kept, and a refused password is not tried again and again."""

import asyncio
from urllib.parse import urlsplit

import psycopg
import pytest

from duebook.db import connection
from duebook.db.database import Database
from duebook.domain.errors import Unavailable
from tests.support import run_async, wait_until
from tests.support.pooler import supavisor


def with_wrong_password(url):
    return url.replace(urlsplit(url).password, "changed")


def test_a_heartbeat_is_not_taken_for_a_hang_up(stack):
    async def run(pooler):
        async with Database(pooler.url, pool_size=1) as database:
            for _ in range(3):
                await database.ping()
                await asyncio.to_thread(wait_until, lambda seen=pooler.heartbeats: pooler.heartbeats > seen)
            await database.ping()

    with supavisor(stack.server_url, heartbeat_seconds=0.02) as pooler:
        run_async(run(pooler))
        assert pooler.logins == 1


@pytest.mark.parametrize(("pause", "is_blocked"), [(connection.LoginBackoff.FIRST_PAUSE_SECONDS, False), (0, True)])
def test_backing_off_keeps_a_changed_password_from_blocking_everybody(stack, monkeypatch, pause, is_blocked):
    monkeypatch.setattr(connection.LoginBackoff, "FIRST_PAUSE_SECONDS", pause)

    async def run(url):
        async with Database(url) as database:
            for _ in range(30):
                with pytest.raises(Unavailable):
                    await database.ping()

    with supavisor(stack.server_url) as pooler:
        run_async(run(with_wrong_password(pooler.url)))
        assert pooler.is_blocked == is_blocked
        if not is_blocked:
            assert 1 <= pooler.failed_logins <= 3
            psycopg.connect(pooler.url).close()
