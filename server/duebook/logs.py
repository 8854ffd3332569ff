"""Structured logs on standard error, one JSON object a line. They hold no tokens, secrets or todo text."""

import logging
import traceback
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from msgspec import json

_encode = json.Encoder(enc_hook=str).encode


class _Events(logging.LoggerAdapter[logging.Logger]):
    """`log.warning("event_name", field=value)`"""

    def log(self, level: int, msg: object, *_: object, **fields: Any) -> None:
        # Every call has a line, so this skips what `Logger.log` adds: looking for a caller, and merging `extra`.
        if self.logger.isEnabledFor(level):
            record = logging.LogRecord(self.logger.name, level, "", 0, msg, None, None)
            record.fields = fields
            self.logger.handle(record)


log = _Events(logging.getLogger("duebook"))


class _JsonLine(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        # A library's arguments and exception messages may quote a user, so only templates and frames are kept.
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "event": str(record.msg).partition("\n")[0][:200],
            **getattr(record, "fields", {"logger": record.name}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-12:]
            line["error"] = type(error).__name__
            line["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return _encode(line).decode()


@contextmanager
def not_logging(*, causes: Container[str]) -> Iterator[None]:
    """Leaves out the events with these causes, for a caller that reports them in its own words."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return getattr(record, "fields", {}).get("cause") not in causes

    log.logger.addFilter(is_wanted)
    try:
        yield
    finally:
        log.logger.removeFilter(is_wanted)


def configure_logging(*, verbose: bool = True) -> None:
    """`verbose` adds a line for each request."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonLine())
    # Below warnings, libraries log URLs and arguments.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    log.setLevel(logging.INFO if verbose else logging.WARNING)
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)  # db/failures.py logs each fault once, with its cause
    # Every call has a line, so these are left uncollected, as the "Optimization" section of logging's guide advises.
    logging._srcfile = None
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
