"""Whole jobs that give bytes, so that a worker process can run them and needs nothing but this package."""

from datetime import datetime

from msgspec import json

from duebook.domain.file_formats import ExportFormat
from duebook.domain.portable import Source
from duebook.domain.todo import Todo, TodoList
from duebook.domain.workspace import Profile, Workspace
from duebook.formats.apps import subscription
from duebook.formats.pipeline.files import read_file, write_file


def read_as_json(source: Source, workspace: Workspace) -> bytes:
    return json.encode(read_file(source, workspace))


def write_from_json(profile: Profile, now: datetime, stored: bytes, name: ExportFormat) -> bytes:
    lists, todos = json.decode(stored, type=tuple[list[TodoList], list[Todo]])
    return write_file(Workspace(profile, now, lists), todos, name)


def write_feed_from_json(stored: bytes, now: datetime) -> bytes:
    return subscription.write(json.decode(stored, type=subscription.Feed), now)
