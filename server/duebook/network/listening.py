"""How `dev` and `serve` run uvicorn."""

import os
import signal
import socket
import sys
from typing import Any

from duebook.domain.errors import SetupError
from duebook.settings import Settings

# Under the 30 seconds after which most container hosts kill, and over a statement's 10.
_DRAIN_SECONDS = 25
# Over the minute for which load balancers keep an idle connection, so that they never use one that we are closing.
_KEEP_ALIVE_SECONDS = 75


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown address"
        raise SetupError(f"Cannot listen on {host}, port {port}: {reason}. Set PORT to use another.") from None


def uvicorn_options(settings: Settings) -> dict[str, Any]:
    return {
        "loop": "uvloop",
        "http": "httptools",
        "ws": "none",
        "lifespan": "on",
        "log_config": None,
        "log_level": "warning",
        "access_log": False,  # its lines would hold the secrets in calendar and invitation links
        "server_header": False,
        "proxy_headers": not settings.duebook_client_ip_header,  # which the app reads itself
        "forwarded_allow_ips": settings.duebook_trusted_proxies,
        "timeout_graceful_shutdown": _DRAIN_SECONDS,
        "timeout_keep_alive": _KEEP_ALIVE_SECONDS,
    }


def exit_cleanly_on_sigterm() -> None:
    """After draining, uvicorn raises the signal again, which would otherwise skip every `finally`."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
