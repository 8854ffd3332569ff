"""What every endpoint shares for the life of the process."""

from dataclasses import dataclass
from typing import Annotated

import httpx
from fastapi import Depends, Request

from duebook.auth.personal_tokens import PersonalTokenVerifier
from duebook.auth.supabase.connection import AuthConnection
from duebook.auth.tokens import TokenVerifier
from duebook.db.database import Database
from duebook.network.guarded_client import GuardedClient
from duebook.network.rate_limit import RateLimiter
from duebook.reminders.configured_channels import Channels
from duebook.settings import Settings


@dataclass(frozen=True, slots=True)
class AppState:
    settings: Settings
    database: Database
    http: httpx.AsyncClient
    tokens: TokenVerifier
    personal_tokens: PersonalTokenVerifier
    limiter: RateLimiter
    guarded: GuardedClient  # for addresses that someone else chose; `http` is for the operator's own services
    channels: Channels

    def auth_connection(self, request: Request) -> AuthConnection:
        client_ip = request.client.host if request.client else ""
        return AuthConnection(self.settings, self.http, client_ip, request.headers.get("user-agent", ""))


async def _state(request: Request) -> AppState:
    state: AppState = request.app.state.duebook
    return state


CurrentState = Annotated[AppState, Depends(_state)]
