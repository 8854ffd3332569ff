"""The server, as a client first meets it."""

from duebook.doctor.findings import Deployment, Fault, Findings, Passed, describe_response, json_of


def check(deployment: Deployment) -> Findings:
    settings, http = deployment.settings, deployment.http
    response = http.get(f"{settings.public_url}/.well-known/oauth-protected-resource/mcp")
    metadata = json_of(response)
    if metadata.get("resource") != settings.mcp_url:
        found = (
            f"The server there calls itself {metadata['resource']}."
            if "resource" in metadata
            else describe_response(response)
        )
        yield Fault(
            f"PUBLIC_URL is wrong. {found}",
            "Set PUBLIC_URL, here and on the server, to the address that people reach it at. Run `duebook migrate`.",
        )
        return
    yield Passed(f"The server answers at {settings.public_url}.")

    response = http.get(f"{settings.public_url}/.well-known/oauth-authorization-server")
    if metadata.get("authorization_servers") == [settings.public_url] == [json_of(response).get("issuer")]:
        yield Passed("Clients are sent to the server's own OAuth endpoints.")
    else:
        yield Fault(
            f"Clients do not find the server's own OAuth endpoints. {describe_response(response)}",
            "Deploy this version, and let the proxy pass /.well-known/ and /oauth/ to it.",
        )

    challenge = deployment.call_mcp()
    if challenge.status_code == 401 and "resource_metadata=" in challenge.headers.get("www-authenticate", ""):
        yield Passed("/mcp asks a client without a token to sign in.")
    else:
        yield Fault(
            f"A client without a token is not asked to sign in. {describe_response(challenge)}",
            "Let the proxy pass POST /mcp, the Host header and the WWW-Authenticate header unchanged.",
        )

    if (ready := http.get(f"{settings.public_url}/readyz")).is_success:
        yield Passed("The server is ready.")
    else:
        yield Fault(f"The server is not ready. {describe_response(ready)}", "Read its log, and check its DATABASE_URL.")
    yield from _check_proxy(deployment)


def _check_proxy(deployment: Deployment) -> Findings:
    settings, page = deployment.settings, deployment.http.get(f"{deployment.settings.public_url}/support")
    if "/cdn-cgi/l/email-protection" in page.text:
        yield Fault(
            "The proxy rewrites email addresses, so pages cannot show whose account is signed in.",
            "Turn its email obfuscation off. On DigitalOcean, set disable_email_obfuscation in the app's spec.",
        )
    if "x-do-app-origin" in page.headers and not settings.duebook_proxy_replaces_503:
        yield Fault(
            "DigitalOcean replaces a 503 with its own page, so nobody can read what went wrong.",
            "Set DUEBOOK_PROXY_REPLACES_503=true, here and on the server.",
        )
