"""The one allow-list behind both CORS and the `Origin` and `Host` checks on /mcp."""

import re
from urllib.parse import urlsplit

from duebook.settings import Settings

_ASSISTANTS = ("https://chatgpt.com", "https://claude.ai")
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?")


class Origins:
    def __init__(self, settings: Settings) -> None:
        self._origins = {settings.public_url, *_ASSISTANTS, *settings.duebook_allowed_origins}
        self._public_host = urlsplit(settings.public_url).netloc

    def allows(self, origin: str) -> bool:
        scheme, _, host = origin.lower().partition("://")
        return f"{scheme}://{host}" in self._origins or (
            scheme in ("http", "https") and bool(_LOOPBACK.fullmatch(host))
        )

    def is_our_host(self, host: str) -> bool:
        """A foreign name that resolves to us is how DNS rebinding looks."""
        name = host.lower()
        return self._public_host in (name, name.removesuffix(":443")) or bool(_LOOPBACK.fullmatch(name))
