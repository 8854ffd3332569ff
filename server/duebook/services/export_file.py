"""Exporting all that a user can see."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO, NamedTuple

from duebook.db.repository import Repository
from duebook.domain.file_formats import EXPORT_FILE_TYPES, ExportFormat
from duebook.formats.pipeline import jobs
from duebook.services.file_jobs import LARGE_BYTES, job_slot, run_job

_BYTES_IN_MEMORY = 4 * 1024 * 1024  # more goes to a temporary file, which has no name and ends when it is closed


class Export(NamedTuple):
    file: IO[bytes]
    size: int
    file_name: str
    media_type: str

    def pieces(self) -> Iterator[bytes]:
        """Can be asked for once."""
        with self.file:
            self.file.seek(0)
            yield from iter(partial(self.file.read, LARGE_BYTES), b"")


async def export_todos(repository: Repository, name: ExportFormat) -> Export:
    with SpooledTemporaryFile(_BYTES_IN_MEMORY) as stored, ExitStack() as on_failure:
        written = on_failure.enter_context(SpooledTemporaryFile(_BYTES_IN_MEMORY))
        async with job_slot((await repository.read_settings()).profile.user_id):
            workspace = await repository.transfer.read_account(stored)
            job = partial(jobs.write_account, workspace, name)
            await run_job(job, stored, written.write, in_subprocess=stored.tell() >= LARGE_BYTES)
        on_failure.pop_all()
    suffix, media_type = EXPORT_FILE_TYPES[name]
    return Export(written, written.tell(), f"duebook-{workspace.today}.{suffix}", media_type)
