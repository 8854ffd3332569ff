"""A newcomer's ways in: signing up, a password, an emailed code and link, and a forgotten password."""

import re

from benchmarks.bench import Bench
from benchmarks.pages import Visit

_PASSWORD = "correct horse battery"


def every_way_in(visit: Visit, bench: Bench, email: str) -> None:
    """It leaves them signed in."""

    def ask_for_email(path: str) -> tuple[str, str]:
        """The code and the link, which `duebook dev` prints."""
        visit.get(path)
        visit.get(visit.post(path, email=email).headers["location"], "`/check-email`")
        code, link = re.findall(r"Type the code (\d+), or open (\S+)", bench.dev_output.read_text())[-1]
        return code, link.removeprefix(bench.url)

    def choose_password(form: str, page: str, password: str) -> None:
        visit.post("/check-email", email=email, form=form, code=ask_for_email(form)[0])
        visit.get(page)
        visit.post(page, password=password)
        visit.post("/account/sign-out")

    choose_password("/sign-up", "/first-password", f"not {_PASSWORD}")
    choose_password("/forgot-password", "/new-password", _PASSWORD)

    _, link = ask_for_email("/sign-in/link")
    visit.get(link, "`/auth/confirm`")
    visit.post(link, "`/auth/confirm`")
    visit.get("/signed-in")
    visit.post("/account/sign-out")

    # `duebook dev` has no social provider, so these two time a refusal.
    visit.post("/sign-in/provider", "`/sign-in/provider`, refused", 400, provider="github")
    visit.get("/auth/callback?code=unknown", "`/auth/callback`, refused", 303)
    visit.get("/sign-in")
    visit.post("/sign-in", email=email, password=_PASSWORD)
