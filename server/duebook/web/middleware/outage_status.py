"""For a proxy that shows its own page in place of our 502, 503 or 504, as DigitalOcean's does."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class SendOutagesAs429:
    """That status also means "try again later" to browsers and clients, and its body reaches them."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_as_429(message: Message) -> None:
            await send({**message, "status": 429} if message.get("status") in (502, 503, 504) else message)

        await self._app(scope, receive, send_as_429)
