"""Exporting all that a user can see."""

from functools import partial
from typing import NamedTuple

from duebook.db.repository import Repository
from duebook.domain.file_formats import EXPORT_FILE_TYPES, ExportFormat
from duebook.formats.pipeline import jobs
from duebook.services.change_settings import read_profile
from duebook.services.heavy_work import off_the_loop, turn


class Export(NamedTuple):
    content: bytes
    file_name: str
    media_type: str


async def export_todos(repository: Repository, name: ExportFormat, *, alone: bool = False) -> Export:
    """`alone` says that the process serves nobody else, so the file is written in this thread."""
    async with turn((await read_profile(repository)).user_id):
        workspace, stored = await repository.transfer.read_everything()
        job = partial(jobs.write_from_json, workspace.profile, workspace.now, stored, name)
        content = job() if alone else await off_the_loop(len(stored), job)
    suffix, media_type = EXPORT_FILE_TYPES[name]
    return Export(content, f"duebook-{workspace.today}.{suffix}", media_type)
