"""Loopback reverse proxies, among them those that behave as Supabase's gateway and DigitalOcean's edge are said to."""

from contextlib import contextmanager

import httpx
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from duebook.network.listening import listen
from tests.support.stack import serving

PUBLISHABLE_KEY, SECRET_KEY = "sb_publishable_test", "sb_secret_test"
# The header in which the gateway names its own client, and by which Auth limits attempts.
GATEWAY_CLIENT_HEADER = "X-Gateway-Client"


@contextmanager
def reverse_proxy(upstream, handle, port=0):
    """Gives its URL. `handle(request, forward)` answers, and `forward(path, headers)` asks the upstream."""
    client = httpx.AsyncClient(limits=httpx.Limits(max_keepalive_connections=0), timeout=60)

    async def app(scope, receive, send):
        request = Request(scope, receive)

        async def forward(path=request.url.path, headers=request.headers):
            url = httpx.URL(upstream + path, query=scope["query_string"] or None)
            reply = await client.send(httpx.Request(request.method, url, headers=headers.raw, content=body))
            response = Response(reply.content, reply.status_code)
            framing = (b"content-length", b"content-encoding", b"transfer-encoding")
            response.raw_headers += [(k.lower(), v) for k, v in reply.headers.raw if k.lower() not in framing]
            return response

        body = await request.body()
        await (await handle(request, forward))(scope, receive, send)

    options = {"lifespan": "off", "log_config": None, "date_header": False, "server_header": False}
    with listen("127.0.0.1", port) as listener, serving(app, listener, proxy_headers=False, **options):
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


async def supabase_gateway(request, forward):
    """After Supabase's guide to API keys, and docker/volumes/api/envoy/lds.template.yaml in supabase/supabase."""
    path, headers = request.url.path, request.headers.mutablecopy()
    key = headers.get("apikey")
    if "/.well-known/" in path:
        return await forward(path.replace("/auth/v1", ""))
    if key not in (PUBLISHABLE_KEY, SECRET_KEY):
        return JSONResponse({"message": "Invalid API key"}, 401)
    if key == SECRET_KEY and headers.get("user-agent", "").startswith("Mozilla/"):
        return JSONResponse({"message": "Forbidden use of secret API key in browser"}, 401)
    if path.startswith("/rest/v1/"):
        return JSONResponse({"code": "PGRST106", "message": "Invalid schema", "details": None, "hint": None}, 406)
    if key != SECRET_KEY:
        del headers["sb-forwarded-for"]
    if not headers.get("authorization", "").startswith("Bearer "):
        headers["authorization"] = f"Bearer {key}"
    headers[GATEWAY_CLIENT_HEADER] = request.client.host
    return await forward(path.removeprefix("/auth/v1"), headers)


async def digitalocean_edge(request, forward):
    response = await forward()
    if response.status_code in (502, 503, 504):
        response = HTMLResponse("<main>App Platform failed to forward this request.</main>", 504)
    response.headers["x-do-app-origin"] = "test"
    return response
