"""The page where a person lets an assistant in, or does not."""

from fastapi import APIRouter, Request, Response

from duebook.auth.supabase.grants import Answer
from duebook.settings import LOOPBACK_HOSTS
from duebook.web.browser_session import BrowserUser, CheckedForm, SignedIn, sign_out
from duebook.web.rendering import redirect, render, with_next

router = APIRouter(include_in_schema=False)


def _hand_back(request: Request, user: BrowserUser, answer: Answer | None) -> Response:
    if answer is None:
        return render(request, "consent_ended.html", status_code=400, email=user.email)
    if answer.redirect_url.startswith(("https:", "http:")):
        return redirect(request, answer.redirect_url)
    # An address like cursor:// opens an app and leaves this tab standing, so the tab has to say that it is done.
    return render(request, "back_to_app.html", url=answer.redirect_url)


@router.get("/oauth/consent")
async def ask(request: Request, user: SignedIn, authorization_id: str) -> Response:
    question = await user.grants.ask(authorization_id)
    if question is None or isinstance(question, Answer):
        return _hand_back(request, user, question)
    uri = question.redirect_uri
    on_the_web = uri.scheme in ("https", "http")
    return render(
        request,
        "consent.html",
        forms_may_leave=True,
        email=user.email,
        client=question.client,
        destination=uri.host if on_the_web else f"{uri.scheme}://{uri.host}",
        on_this_device=not on_the_web or str(uri.host).strip("[]") in LOOPBACK_HOSTS,
    )


@router.post("/oauth/consent")
async def answer(request: Request, user: SignedIn, form: CheckedForm, authorization_id: str) -> Response:
    if form["action"] == "switch":
        await sign_out(request, user)
        # Auth has tied this request to the first account, and ties one only once.
        return redirect(request, with_next("/sign-in", "/oauth/switched"))
    return _hand_back(request, user, await user.grants.answer(authorization_id, form["action"] == "approve"))


@router.get("/oauth/switched")
async def switched(request: Request, user: SignedIn) -> Response:
    return render(request, "consent_ended.html", email=user.email, switched=True)
