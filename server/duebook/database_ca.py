"""Has Postgres connections verify the server's certificate against the operator's CA."""

import atexit
import ssl
import tempfile
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit


def ca_file(setting: str) -> str:
    """The setting is a file's path, or the certificate itself for a host that has only variables."""
    path = _written(setting.replace("\\n", "\n")) if "-----BEGIN" in setting else Path(setting).expanduser().absolute()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except OSError:
        raise ValueError("must be a CA certificate in PEM form, or the path of a file that holds one") from None
    return str(path)


@cache
def _written(certificate: str) -> Path:
    """libpq reads certificates only from files."""
    with tempfile.NamedTemporaryFile("w", prefix="duebook-ca-", suffix=".crt", delete=False) as file:
        file.write(certificate)
    path = Path(file.name)
    atexit.register(path.unlink, missing_ok=True)
    return path


def verifying(url: str, ca_path: str) -> str:
    """What the URL itself says about TLS is left as it is."""
    given = parse_qs(urlsplit(url).query)
    (mode, *_) = given.get("sslmode", ["verify-full"])
    # With a CA at hand, libpq would take `require` for `verify-ca`.
    if not mode.startswith("verify-") or "sslrootcert" in given:
        return url
    added = f"sslrootcert={quote(ca_path)}" + ("" if "sslmode" in given else f"&sslmode={mode}")
    return f"{url}&{added}" if given else f"{url.removesuffix('?')}?{added}"
