"""Database connections that the helpers use again, as opening one costs more than most of what they then do."""

from collections import deque
from contextlib import contextmanager
from threading import Lock

import psycopg

_MOST_IDLE = 6
_idle = deque()  # of URL and connection, the least recently used first
_lock = Lock()


@contextmanager
def reused_connection(url):
    """In autocommit mode. Leave no setting or lock on it."""
    connection = _take_idle(url) or psycopg.connect(url, autocommit=True, prepare_threshold=1)
    try:
        yield connection
    finally:
        with _lock:
            _idle.append((url, connection))
            if len(_idle) > _MOST_IDLE:
                _idle.popleft()[1].close()


def _take_idle(url):
    with _lock:
        if not (found := next((each for each in _idle if each[0] == url), None)):
            return None
        _idle.remove(found)
    try:
        return found[1].execute("", prepare=False).connection
    except psycopg.OperationalError:  # a test has ended it, or its Postgres
        found[1].close()
        return None
