"""The key with which the server identifies itself to push services (RFC 8292)."""

from base64 import b64decode, urlsafe_b64encode

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

_KEY_BYTES = 32


def to_base64url(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")


def from_base64url(text: str) -> bytes:
    """Raises ValueError for a character outside the alphabet."""
    bare = text.rstrip("=")
    return b64decode(bare + "=" * (-len(bare) % 4), altchars="-_", validate=True)


def new_vapid_key() -> str:
    return to_base64url(ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value.to_bytes(_KEY_BYTES))


class VapidKey:
    """From a private key in the form that Web Push tools share. Raises ValueError for anything else."""

    def __init__(self, text: str) -> None:
        raw = from_base64url(text)
        if len(raw) != _KEY_BYTES:
            raise ValueError("A VAPID key has 32 bytes.")
        self.private = ec.derive_private_key(int.from_bytes(raw), ec.SECP256R1())
        self.public = to_base64url(
            self.private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        )
