"""Making personal tokens, and the addresses that they open."""

import httpx

from benchmarks.browser import find
from benchmarks.client import expect
from benchmarks.pages import Visit

_SECRET = r"duebook_pat_[\w-]+"


def tokens(visit: Visit, port: int, email: str) -> None:
    made = visit.post("/account/tokens", name="Script", access="write", list_id="all", days="7")
    secret = find(_SECRET, visit.get(made.headers["location"], "`/account/tokens/new`"))
    made = visit.post("/account/caldav", name="Phone")
    password = find(_SECRET, visit.get(made.headers["location"], "`/account/caldav/new`"))
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
        answers = [http.post("/api/list_todos", json={}, headers={"Authorization": f"Bearer {secret}"})]
        for path in ("/", "/.well-known/caldav", "/.well-known/caldav/", "/caldav", "/caldav/"):
            answers.append(http.request("PROPFIND", path, auth=(email, password), headers={"Depth": "0"}))
    for answer in answers:
        expect(not answer.is_error, answer.text)
        visit.note(f"{answer.request.method} `{answer.url.path}`", answer.elapsed.total_seconds())
    token = find(r'(?s)/account/tokens/revoke.*?value="([\da-f-]{36})"', visit.browser.get("/account"))
    visit.post("/account/tokens/revoke", id=token)
    visit.post("/account/end-subscription", "`/account/end-subscription`, of none", id="none")
