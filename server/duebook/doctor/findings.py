"""What a check is given, and what it reports."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import httpx
import psycopg
from pydantic import SecretStr

from duebook.auth.supabase.connection import auth_headers
from duebook.reminders.reminder_settings import ReminderSettings
from duebook.settings import PostgresUrl, Settings

EXAMPLE_ADDRESS = "192.0.2.1"  # reserved for documentation, and only ever named in a header


class DoctorSettings(Settings, ReminderSettings):
    duebook_admin_database_url: PostgresUrl | None = None


@dataclass(frozen=True)
class Passed:
    text: str


@dataclass(frozen=True)
class Skipped:
    text: str


@dataclass(frozen=True)
class Fault:
    text: str
    fix: str


Findings = Iterator[Passed | Skipped | Fault]


@dataclass(frozen=True)
class Deployment:
    settings: DoctorSettings
    http: httpx.Client

    def call_auth(self, method: str, path: str, token: str | None = None, **request: Any) -> httpx.Response:
        """With the publishable key, as anybody can."""
        headers = {"apikey": self.settings.supabase_publishable_key} | request.pop("headers", {})
        if token:
            headers["Authorization"] = f"Bearer {token}"
        return self.http.request(method, self.settings.auth_url + path, headers=headers, **request)

    def connect_as_admin(self) -> psycopg.Connection[Any]:
        assert self.settings.duebook_admin_database_url
        return connect(self.settings.duebook_admin_database_url)

    def call_mcp(self, token: str | None = None) -> httpx.Response:
        headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}
        if token:
            headers["Authorization"] = f"Bearer {token}"
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        return self.http.post(self.settings.mcp_url, headers=headers, json=ping)


def visitor_headers(settings: Settings) -> dict[str, str]:
    """What the server sends to Auth for a browser, less X-Forwarded-For, which would hide whether forwarding is on."""
    headers = auth_headers(settings, EXAMPLE_ADDRESS, "Mozilla/5.0")
    del headers["X-Forwarded-For"]
    return headers


def connect(url: SecretStr) -> psycopg.Connection[Any]:
    return psycopg.connect(url.get_secret_value(), autocommit=True, prepare_threshold=None, connect_timeout=10)


def json_of(response: httpx.Response) -> dict[str, Any]:
    """Empty unless the body is a JSON object: a wrong address can answer with anything."""
    try:
        body = response.json()
    except ValueError:
        return {}
    return body if isinstance(body, dict) else {}


def describe_response(response: httpx.Response) -> str:
    reason = json_of(response).get("msg") or json_of(response).get("error_description")
    return f"{response.url.copy_with(query=None)} answered {response.status_code}{f' ({reason})' if reason else ''}."
