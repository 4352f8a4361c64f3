"""Who a request is from. A workspace belongs to an unguessable cookie, never to the address bar."""

import re
import secrets
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textlab.core.digest import digest
from textlab.core.home import home_folder
from textlab.workspace.people import owner_secret

LAUNCH_TOKEN = secrets.token_urlsafe(24)
"""Signs a browser in as the owner. It is new at each launch, so a link in the browser's history goes stale."""

_COOKIE_SECONDS = 400 * 24 * 3600
_SAFETY_HEADERS = {
    # Even if some text did slip through as markup, the browser would fetch nothing from outside.
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "no-referrer",
}


def cookie_name() -> str:
    """Browsers share cookies between ports, so each home folder has its own name."""
    return f"textlab-{digest(str(home_folder().resolve()))[:8]}"


def is_secret(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9_-]{43}", value) is not None


class AccessMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        secret, app = request.cookies.get(cookie_name()), self._app
        if (token := request.query_params.get("token")) is not None:
            app = RedirectResponse("/" + quote(scope["path"].lstrip("/")), 303)
            if secrets.compare_digest(token.encode(), LAUNCH_TOKEN.encode()):
                secret = owner_secret()
        if not is_secret(secret):
            secret = secrets.token_urlsafe(32)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_SAFETY_HEADERS)
                # Only with a page: a cookie-less request for an asset must not replace someone's cookie.
                if token is not None or headers.get("content-type", "").startswith("text/html"):
                    flags = "HttpOnly; SameSite=Lax" + ("; Secure" if scope["scheme"] == "https" else "")
                    headers.append(
                        "Set-Cookie", f"{cookie_name()}={secret}; Path=/; Max-Age={_COOKIE_SECONDS}; {flags}"
                    )
            await send(message)

        await app(scope, receive, send_with_headers)
