"""Password rules and hashes."""

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from duebook.local.auth.errors import AuthError, invalid
from duebook.local.auth.request import StandIn
from duebook.local.auth.rows import Row

MIN_BYTES = 8
MAX_BYTES = 72
_hasher = PasswordHasher()


def hash_new_password(password: str) -> str:
    size = len(password.encode())
    if size > MAX_BYTES:
        raise invalid(f"Password cannot be longer than {MAX_BYTES} characters")
    if size < MIN_BYTES:
        message = f"Password should be at least {MIN_BYTES} characters."
        raise AuthError(422, "weak_password", message, weak_password={"reasons": ["length"]})
    return _hasher.hash(password)


def is_password_of(auth: StandIn, user: Row, password: str) -> bool:
    if not user["encrypted_password"]:
        return False
    if not auth.allows_attempt("password", user["encrypted_password"]):  # so that a new password starts afresh
        raise AuthError(429, "over_request_rate_limit", "Request rate limit reached")
    try:
        return _hasher.verify(user["encrypted_password"], password)
    except (VerificationError, InvalidHashError):
        return False
