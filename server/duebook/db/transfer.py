"""Whole accounts on their way out: the export, and the calendar feed."""

from duebook.db.calls import Function
from duebook.db.runner import Area
from duebook.domain.workspace import Workspace

_EXPORT = Function[None]("export_account")  # decoded where it is written out
_SET_FEED = Function[None]("set_feed")


class Transfer(Area):
    async def read_everything(self) -> tuple[Workspace, bytes]:
        profile, now, (stored,) = await self._runner.run(_EXPORT({}))
        assert stored is not None
        return Workspace(profile, now, []), stored

    async def set_feed(self, secret_hash: str | None) -> None:
        """Without a hash, it turns the feed off."""
        await self._runner.call(_SET_FEED, {"secret_hash": secret_hash}, writes=True)
