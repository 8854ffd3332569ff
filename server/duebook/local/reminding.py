"""Reminders on this machine: a VAPID key in the data folder, and never a mail server."""

import tempfile
from pathlib import Path

from filelock import FileLock

from duebook.domain.reminders import AvailableChannels
from duebook.local.cluster import Cluster
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.reminders.vapid import VapidKey, new_vapid_key
from duebook.settings import DEFAULT_PORT

VAPID_KEY_FILE = "vapid_key"


def dev_url(audience: str | None) -> str:
    """Where `dev` last ran, or else where it will."""
    return audience.removesuffix("/mcp") if audience else f"http://127.0.0.1:{DEFAULT_PORT}"


def _vapid_key(data_folder: Path) -> str:
    """`dev` and `stdio` share it, so either can ring a device. It is made at first use, for its owner alone."""
    path = data_folder / VAPID_KEY_FILE
    with FileLock(path.with_suffix(".lock")):
        try:
            VapidKey(path.read_text())
        except (FileNotFoundError, ValueError):  # devices take up a new one when /app is next opened
            with tempfile.NamedTemporaryFile("w", dir=data_folder, delete=False) as draft:
                draft.write(new_vapid_key())
            Path(draft.name).replace(path)
        return path.read_text()


def local_reminder_settings(data_folder: Path) -> ReminderSettings:
    # A production .env may lie in this folder.
    no_services = {"duebook_smtp_url": None, "duebook_mail_from": None, "duebook_database_ca": None}
    return ReminderSettings.load(duebook_vapid_key=_vapid_key(data_folder), **no_services)


def local_push_key(data_folder: Path) -> str:
    return VapidKey(_vapid_key(data_folder)).public


def local_channels(cluster: Cluster, push_key: str, audience: str | None) -> AvailableChannels:
    """For commands other than `dev`. They have no pages and print no email, but a running `dev` prints theirs."""
    return AvailableChannels(dev_url(audience), push_key, "printed" if cluster.has_dev() else None, is_local=True)
