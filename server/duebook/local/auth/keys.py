"""The ES256 signing key, kept as the list of private JWKs that Supabase Auth reads too."""

import json
import tempfile
import uuid
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from filelock import FileLock
from jwt.algorithms import ECAlgorithm

KEY_FILE = "signing_keys.json"


class SigningKey:
    def __init__(self, private_jwk: dict[str, Any]) -> None:
        self.private_jwk = private_jwk
        self.public_jwk = {name: value for name, value in private_jwk.items() if name != "d"} | {"key_ops": ["verify"]}
        self._key = jwt.PyJWK(private_jwk).key

    def sign(self, claims: dict[str, Any]) -> str:
        return jwt.encode(claims, self._key, "ES256", headers={"kid": self.private_jwk["kid"]})

    def verify(self, token: str) -> dict[str, Any]:
        """Like Auth, it does not look at the audience."""
        return jwt.decode(token, self._key.public_key(), ["ES256"], options={"verify_aud": False})


def signing_key(folder: Path) -> SigningKey:
    """The folder's key, made at first use and readable by its owner alone."""
    path = folder / KEY_FILE
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            jwk = ECAlgorithm.to_jwk(ec.generate_private_key(ec.SECP256R1()), as_dict=True)
            jwk |= {"kid": str(uuid.uuid4()), "alg": "ES256", "use": "sig", "key_ops": ["sign", "verify"]}
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                json.dump([jwk], draft)
            Path(draft.name).replace(path)
    return SigningKey(json.loads(path.read_bytes())[0])
