"""What Supabase Auth tells anybody about its settings. These checks change nothing."""

from urllib.parse import urlsplit

from duebook.doctor.findings import Deployment, Fault, Findings, Passed, describe_response, json_of, visitor_headers
from duebook.settings import LOOPBACK_HOSTS

USE_ASYMMETRIC_KEY = "In Project Settings > JWT Keys, create an ES256 signing key and rotate to it (GOTRUE_JWT_KEYS)."


def check(deployment: Deployment) -> Findings:
    response = deployment.call_auth("GET", "/settings")
    if response.status_code == 401:
        yield Fault(
            "Supabase does not accept SUPABASE_PUBLISHABLE_KEY.",
            "Copy the sb_publishable_ key from Project Settings > API Keys.",
        )
        return
    if "mailer_autoconfirm" not in json_of(response):
        yield Fault(
            f"Supabase Auth is not there. {describe_response(response)}",
            "Set SUPABASE_URL to https://<project ref>.supabase.co, with no path.",
        )
        return
    if response.json()["mailer_autoconfirm"]:
        yield Fault(
            "Email confirmation is off, so anybody can sign up with another's address.",
            "In Authentication > Sign In / Providers, turn on Confirm email (GOTRUE_MAILER_AUTOCONFIRM=false).",
        )
    else:
        yield Passed("New accounts must confirm their address.")
    yield from _check_secret_key(deployment)
    yield from _check_oauth_server(deployment)
    yield from _check_keys(deployment)
    yield from _check_site_url(deployment)


def _check_secret_key(deployment: Deployment) -> Findings:
    settings = deployment.settings
    fix = "Set SUPABASE_SECRET_KEY to an sb_secret_ key from Project Settings > API Keys."
    if not settings.supabase_secret_key:
        if settings.supabase_publishable_key:  # a standalone Auth has no keys, and by default no limit
            yield Fault("Without a secret key, all visitors share one limit on signing in.", fix)
    elif (response := deployment.call_auth("GET", "/settings", headers=visitor_headers(settings))).is_success:
        yield Passed("Supabase accepts SUPABASE_SECRET_KEY.")
    else:
        yield Fault(
            f"Supabase does not accept SUPABASE_SECRET_KEY, so nobody can sign in. {describe_response(response)}", fix
        )


def _check_oauth_server(deployment: Deployment) -> Findings:
    issuer = deployment.settings.issuer
    # From inside a container, an issuer on loopback is reached only by the server's address for it.
    address = urlsplit(deployment.settings.auth_url if urlsplit(issuer).hostname in LOOPBACK_HOSTS else issuer)
    response = deployment.http.get(
        f"{address.scheme}://{address.netloc}/.well-known/oauth-authorization-server{address.path}"
    )
    metadata = json_of(response)
    if "issuer" not in metadata:
        yield Fault(
            f"The OAuth server is off. {describe_response(response)}",
            "In Authentication > OAuth Server, enable it (GOTRUE_OAUTH_SERVER_ENABLED=true).",
        )
        return
    if metadata["issuer"] == issuer:
        yield Passed(f"The OAuth server is on at {issuer}.")
    else:
        yield Fault(
            f"Auth names itself {metadata['issuer']!r}, but the server expects {issuer}.",
            "Make SUPABASE_ISSUER and Auth's issuer (GOTRUE_JWT_ISSUER) the same address.",
        )
    if "registration_endpoint" in metadata:
        yield Passed("Clients can register themselves.")
    else:
        yield Fault(
            "Dynamic client registration is off, so no assistant can connect.",
            "In Authentication > OAuth Server, allow dynamic OAuth apps "
            "(GOTRUE_OAUTH_SERVER_ALLOW_DYNAMIC_REGISTRATION=true).",
        )


def _check_keys(deployment: Deployment) -> Findings:
    if json_of(deployment.call_auth("GET", "/.well-known/jwks.json")).get("keys"):
        yield Passed("Auth publishes a public signing key.")
    else:
        yield Fault("Auth publishes no public key: it signs with HS256, which the server refuses.", USE_ASYMMETRIC_KEY)


def _check_site_url(deployment: Deployment) -> Findings:
    # Auth sends a dead link back to its site URL.
    response = deployment.call_auth("GET", "/verify", params={"type": "recovery", "token": "duebook-doctor"})
    if response.status_code == 405:
        return  # The local stand-in has no such links, and is given the server's address.
    site_url = response.headers.get("location", "").partition("#")[0].rstrip("/")
    if site_url == deployment.settings.public_url:
        yield Passed("Auth's site URL is the server's.")
    else:
        yield Fault(
            f"Auth's site URL is {site_url}."
            if site_url
            else f"Auth's site URL is unknown. {describe_response(response)}",
            f"In Authentication > URL Configuration, set it to {deployment.settings.public_url} (GOTRUE_SITE_URL).",
        )
