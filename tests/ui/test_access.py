import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.cookies import SimpleCookie

import pytest
from starlette.datastructures import Headers
from starlette.responses import HTMLResponse

from textlab.core import InputError
from textlab.ui.access import LAUNCH_TOKEN, AccessMiddleware, cookie_name, is_secret, owner_secret
from textlab.ui.server import check_loopback


def visit(path="/", query="", secret=None):
    """The response's headers, and its cookie."""
    sent = []

    async def send(message):
        sent.append(message)

    headers = [(b"cookie", f"{cookie_name()}={secret}".encode())] if secret else []
    scope = {"type": "http", "scheme": "http", "path": path, "query_string": query.encode(), "headers": headers}
    with ThreadPoolExecutor(1) as thread:  # Playwright's event loop may be running in this one.
        thread.submit(asyncio.run, AccessMiddleware(HTMLResponse("page"))(scope, None, send)).result()
    answer = Headers(raw=sent[0]["headers"])
    return answer, SimpleCookie(answer["set-cookie"])[cookie_name()]


def test_each_visitor_gets_a_secret_of_their_own_and_keeps_it():
    (headers, first), (_, second) = visit(), visit()
    assert is_secret(first.value) and len({first.value, second.value, owner_secret()}) == 3
    assert first["httponly"] and first["samesite"] == "Lax"
    assert "default-src 'self'" in headers["content-security-policy"]
    assert visit(secret=first.value)[1].value == first.value
    assert visit(secret="guessable")[1].value != "guessable"


def test_only_the_launch_token_signs_in_the_owner_and_it_leaves_the_address():
    headers, cookie = visit("/map", f"token={LAUNCH_TOKEN}", secret=visit()[1].value)
    assert cookie.value == owner_secret() and headers["location"] == "/map"
    assert visit(query="token=wrong%C3%A9")[1].value != owner_secret()
    assert visit(query="token=stale", secret=owner_secret())[1].value == owner_secret()
    assert visit("//example.com", "token=x")[0]["location"] == "/example.com"


def test_only_loopback_addresses_are_served():
    for host in ("localhost", "127.0.0.1", "::1"):
        check_loopback(host)
    for host in ("0.0.0.0", "example.com", "::"):
        with pytest.raises(InputError, match="will not listen"):
            check_loopback(host)


def test_the_server_has_pandas_whole_before_any_page_draws():
    code = "import sys, textlab.ui.server; assert sys.modules['pandas'].Series"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
