"""A refusal in OAuth's terms. Clients act on its code: at `invalid_grant`, for one, they ask to sign in again."""

from duebook.domain.errors import Refused


class OAuthError(Refused):
    def __init__(self, code: str, description: str, status: int = 400, headers: dict[str, str] | None = None) -> None:
        super().__init__(description)
        self.status, self.headers = status, headers or {}
        self.fields = {"error": code, "error_description": description}
