"""Who a request is from, and whether it is let in. A workspace belongs to a cookie, never to the address bar."""

import re
import secrets
from collections.abc import Callable
from pathlib import Path
from string import Template
from urllib.parse import parse_qs, quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from textlab.classroom import participants
from textlab.classroom.passphrase import Passphrase, classroom_passphrase
from textlab.core.digest import digest
from textlab.core.escaping import for_html
from textlab.core.messages import language_tag, tr
from textlab.core.scope import Scope as WorkScope
from textlab.core.scope import within
from textlab.storage.home import new_secret, owner_secret
from textlab.ui.components.session import cookie_name, is_secret, locale_of
from textlab.ui.components.site import Site, is_loopback
from textlab.workspace.projects import Projects

_COOKIE_SECONDS = 400 * 24 * 3600
_LONGEST_FORM = 4096
_FORM_OVERHEAD = 2**14
_PERSON_HEADER = b"x-textlab-person"
"""Named in config.toml. Streamlit then resumes a session only for the same cookie: its id is in a proxy's log."""
_JOIN_PAGE = Template((Path(__file__).parent / "join.html").read_text("utf-8"))
_SAFETY_HEADERS = {
    # Even if some text did slip through as markup, the browser would fetch nothing from outside.
    "Content-Security-Policy": (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",  # Under no-referrer, a form would not say where it came from.
}


class OwnersLink:
    """Its token signs a browser in as the owner. It is new at each launch, so one in a browser's history goes stale."""

    def __init__(self, renewed: Callable[["OwnersLink"], None]) -> None:
        self.token = secrets.token_urlsafe(24)
        self._renewed = renewed

    def redeem(self, token: str, once: bool) -> bool:
        right = secrets.compare_digest(token.encode(), self.token.encode())
        if right and once:
            self.token = secrets.token_urlsafe(24)
            self._renewed(self)
        return right


class AccessMiddleware:
    """Every request passes here first: pages, the WebSocket, uploads and downloads."""

    def __init__(self, app: ASGIApp, site: Site, link: OwnersLink) -> None:
        self._app, self._site, self._link = app, site, link
        self._passphrase = Passphrase(classroom_passphrase()) if site.is_classroom else None
        self._cookie = cookie_name()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        secret = request.cookies.get(self._cookie, "")
        secret = secret if is_secret(secret) else new_secret()
        if scope["type"] == "websocket":
            if self._refusal(request) or not self._is_admitted(request, secret):
                await send({"type": "websocket.close", "code": 1008})
                return
            # Given an origin that it does not know, Streamlit would ask an outside host for this machine's address.
            headers = [header for header in scope["headers"] if header[0] not in (b"origin", _PERSON_HEADER)]
            scope["headers"] = [*headers, (_PERSON_HEADER, digest(request.cookies.get(self._cookie)).encode())]
            await self._app(scope, receive, send)
            return
        with within(WorkScope(locale=locale_of(Projects.of(secret), request.headers.get("accept-language", "")))):
            if refusal := self._refusal(request):
                await PlainTextResponse(refusal, 403)(scope, receive, send)
                return
            answer, cookies = await self._answer(Request(scope, receive), secret)
        await answer(scope, receive, self._with_headers(request, secret, cookies, send))

    def _refusal(self, request: HTTPConnection) -> str:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._passphrase and request.client and not is_loopback(request.client.host):
            return tr(
                "This TextLab serves only its own computer. To serve others, start it with --host or --public-url."
            )
        if not self._site.answers_to(host):
            return tr(
                "TextLab does not answer to this name. Its host can add the name with --allow-host or --public-url."
            )
        if origin is not None and not self._site.is_own_origin(origin, host):
            return tr("TextLab takes no requests from other sites. Behind a proxy, start it with --public-url.")
        return ""

    def _is_admitted(self, request: HTTPConnection, secret: str) -> bool:
        admission = request.cookies.get(f"{self._cookie}-class", "")
        return not self._passphrase or _is_owner(secret) or self._passphrase.admits(secret, admission)

    async def _answer(self, request: Request, secret: str) -> tuple[ASGIApp, dict[str, str]]:
        """What answers the request, and the cookies that it earns."""
        path = "/" + quote(request.scope["path"].lstrip("/"))
        if (token := request.query_params.get("token")) is not None:
            # In a class the link may have been on the projector.
            is_owner = self._link.redeem(token, once=self._site.is_classroom)
            return RedirectResponse(path, 303), {self._cookie: owner_secret()} if is_owner else {}
        if self._is_admitted(request, secret):
            limited = self._passphrase and request.method == "PUT" and not _is_owner(secret)
            return (limited and _too_large(request)) or self._app, {}
        if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
            if f"{self._cookie}-class" in request.cookies:
                return _join_page(
                    tr("The passphrase has changed. Type the new one, and you will find your work again."), 401
                ), {}
            return _join_page("", 401), {}
        if request.method != "POST" or not 0 < _length(request) <= _LONGEST_FORM or not self._passphrase:
            return PlainTextResponse(tr("This server needs its passphrase."), 401), {}
        guess = parse_qs((await request.body()).decode(errors="replace")).get("passphrase", [""])[0]
        right = await self._passphrase.judge(guess, request.client.host if request.client else "")
        if right is None:
            return _join_page(tr("There have been too many wrong tries from your network. Wait a minute."), 429), {}
        if not right:
            return _join_page(tr("That is not the passphrase."), 401), {}
        cookies = {self._cookie: secret, f"{self._cookie}-class": self._passphrase.admission(secret)}
        return RedirectResponse(f"{path}?{request.query_params}".removesuffix("?"), 303), cookies

    def _with_headers(self, request: HTTPConnection, secret: str, cookies: dict[str, str], send: Send) -> Send:
        secure = self._site.is_secure or request.scope["scheme"] == "https"

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_SAFETY_HEADERS)
                # Only with a page: a cookie-less request for an asset must not replace someone's cookie.
                is_page = headers.get("content-type", "").startswith("text/html")
                for name, value in (({self._cookie: secret} if is_page else {}) | cookies).items():
                    flags = f"Path=/; Max-Age={_COOKIE_SECONDS}; HttpOnly; SameSite=Lax"
                    headers.append("Set-Cookie", f"{name}={value}; {flags}")
                if secure:  # Streamlit's own cookies too.
                    message["headers"] = [
                        (name, value + b"; Secure" * (name == b"set-cookie" and b"; secure" not in value.lower()))
                        for name, value in headers.raw
                    ]
            await send(message)

        return send_with_headers


def _is_owner(secret: str) -> bool:
    return secrets.compare_digest(secret, owner_secret())


def _length(request: Request) -> int:
    """-1 if the request does not bind itself to one."""
    stated = request.headers.get("content-length", "")
    return int(stated) if re.fullmatch(r"[0-9]{1,18}", stated) and "transfer-encoding" not in request.headers else -1


def _too_large(request: Request) -> Response | None:
    megabytes = participants.limit(participants.UPLOAD)
    if 0 <= _length(request) <= megabytes * 2**20 + _FORM_OVERHEAD:
        return None
    return PlainTextResponse(tr("An upload can have at most {megabytes} MB here.", megabytes=megabytes), 413)


def _join_page(problem: str, status: int) -> Response:
    texts = {
        "locale": language_tag(),
        "problem": problem,
        "prompt": tr("Type the passphrase from your host."),
        "join": tr("Join"),
        "advice": tr(
            "Your work is private to this browser. "
            "On a shared computer, use a private window and download your project before you leave."
        ),
    }
    page = _JOIN_PAGE.substitute({name: for_html(text) for name, text in texts.items()})
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})
