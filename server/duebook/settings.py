"""The operator's settings, from the environment or `.env`. `.env.example` explains each."""

import re
from functools import cache
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from duebook.database_ca import ca_file, verifying
from duebook.domain.errors import SetupError

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
# Not the image's 8787, on which Cursor listens for its OAuth callback.
DEFAULT_PORT = 8383

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}
_RATE = re.compile(rf"(?P<hits>[1-9]\d*) ?(/|per) ?(?P<units>[1-9]\d*)? ?(?P<unit>{'|'.join(_SECONDS)})s?")


def _http_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query or parts.fragment:
        raise ValueError("must be an http:// or https:// address")
    return url.rstrip("/")


def _origin(url: str) -> str:
    origin = _http_url(url).lower()
    if urlsplit(origin).path:
        raise ValueError("must have no path, like https://todo.example.com")
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def _public_origin(url: str) -> str:
    origin = _origin(url)
    if origin.startswith("http:") and urlsplit(origin).hostname not in LOOPBACK_HOSTS:
        raise ValueError("must be https://, unless it is on this machine")
    return origin


@cache
def parse_rate(text: str) -> tuple[int, int]:
    """The hits and the seconds of "600/minute" or "50 per 5 minutes"."""
    if not (match := _RATE.fullmatch(text.strip().lower())):
        raise ValueError("must look like 600/minute")
    return int(match["hits"]), int(match["units"] or 1) * _SECONDS[match["unit"]]


def _rate(text: str) -> str:
    parse_rate(text)
    return text


def _redis_url(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("must start with redis://, rediss:// or unix://")
    return url


def _postgres_url(url: SecretStr) -> SecretStr:
    if not url.get_secret_value().startswith(("postgresql://", "postgres://")):
        raise ValueError("must start with postgresql://")
    return url


def _comma_separated(value: Any) -> Any:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


HttpUrl = Annotated[str, AfterValidator(_http_url)]
PublicUrl = Annotated[str, AfterValidator(_public_origin)]
PostgresUrl = Annotated[SecretStr, AfterValidator(_postgres_url)]
Origins = Annotated[list[Annotated[str, AfterValidator(_origin)]], NoDecode, BeforeValidator(_comma_separated)]


class EnvironmentSettings(BaseSettings):
    """A group of settings whose mistakes are named by their variable."""

    model_config = SettingsConfigDict(env_file=".env", env_ignore_empty=True, extra="ignore")

    duebook_database_ca: Annotated[str, AfterValidator(ca_file)] | None = None

    @model_validator(mode="after")
    def _verifies_databases(self) -> Self:
        for name, url in list(self):
            if name.endswith("database_url") and url and self.duebook_database_ca:
                setattr(self, name, SecretStr(verifying(url.get_secret_value(), self.duebook_database_ca)))
        return self

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            faults = [
                f"{str(fault['loc'][0]).upper() if fault['loc'] else ''} "
                f"{'is not set' if fault['type'] == 'missing' else fault['msg'].removeprefix('Value error, ')}".strip()
                for fault in error.errors()
            ]
            raise SetupError(f"Mend these settings (see .env.example): {'; '.join(faults)}.") from None


class Settings(EnvironmentSettings):
    public_url: PublicUrl
    port: int = Field(DEFAULT_PORT, ge=0, le=65535)
    database_url: PostgresUrl
    supabase_url: HttpUrl | None = None
    supabase_issuer: HttpUrl | None = None
    supabase_auth_url: HttpUrl | None = None
    supabase_publishable_key: str = ""
    supabase_secret_key: SecretStr | None = None

    duebook_host: str = "127.0.0.1"
    duebook_allowed_origins: Origins = Field(default_factory=list)
    duebook_trusted_proxies: str = "127.0.0.0/8,::1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,100.64.0.0/10,fc00::/7"
    duebook_client_ip_header: str | None = Field(None, pattern=r"^[A-Za-z0-9-]+$")
    duebook_proxy_replaces_503: bool = False
    duebook_rate_limit: Annotated[str, AfterValidator(_rate)] = "600/minute"
    duebook_redis_url: Annotated[SecretStr, AfterValidator(_redis_url)] | None = None
    duebook_pool_size: int = Field(10, ge=2, le=200)
    duebook_metrics_token: SecretStr | None = None

    duebook_operator: str | None = None
    duebook_support_email: str | None = None
    duebook_openai_challenge: str | None = None

    @model_validator(mode="after")
    def _names_an_issuer(self) -> Self:
        if not (self.supabase_url or self.supabase_issuer):
            raise ValueError("SUPABASE_URL is not set")
        return self

    @property
    def issuer(self) -> str:
        """Auth's address as clients see it, and as tokens name it."""
        return self.supabase_issuer or f"{self.supabase_url}/auth/v1"

    @property
    def auth_url(self) -> str:
        """Auth's address as this server calls it."""
        return self.supabase_auth_url or self.issuer

    @property
    def mcp_url(self) -> str:
        """The audience of tokens that are meant for us."""
        return f"{self.public_url}/mcp"
