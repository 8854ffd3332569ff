"""Refusals in Supabase Auth's shapes."""

from starlette.requests import Request
from starlette.responses import JSONResponse

VERSION_HEADER = "X-Supabase-Api-Version"
API_VERSION = "2024-01-01"


class AuthError(Exception):
    def __init__(self, status: int, code: str, message: str, **details: object) -> None:
        super().__init__(message)
        self.status, self.code, self.message, self.details = status, code, message, details

    def response(self, request: Request) -> JSONResponse:
        headers = {"x-sb-error-code": self.code}
        body: dict[str, object] = {"code": self.status, "error_code": self.code, "msg": self.message}
        if request.headers.get(VERSION_HEADER, "") >= API_VERSION:
            headers[VERSION_HEADER] = API_VERSION
            body = {"code": self.code, "message": self.message}
        return JSONResponse(body | self.details, self.status, headers)


def invalid(message: str) -> AuthError:
    return AuthError(400, "validation_failed", message)


class OAuthError(AuthError):
    """The shape of RFC 6749, which Auth uses for some of its token errors."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(400, code, message)

    def response(self, request: Request) -> JSONResponse:
        return JSONResponse({"error": self.code, "error_description": self.message}, self.status)
