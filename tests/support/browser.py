"""The real server in a real browser. `Server`, `chromium` and `Tab` also serve scripts that take screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import sync_playwright

# The headless shell is the same engine without a browser's windows and services, so it is quicker.
_INSTALLED = filter(None, map(shutil.which, ("chromium-headless-shell", "chromium", "chromium-browser")))
CHROMIUM = os.environ.get("TEXTLAB_CHROMIUM") or next(_INSTALLED, None)
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # An outside request is noted, and goes nowhere.
    "--enable-unsafe-swiftshader",  # WebGL with no GPU; the rest of the page is quicker to draw without it.
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
]
# A test's page is too short-lived to gain from optimised JavaScript, or from early garbage collection.
SHORT_VISITS = "--js-flags=--no-opt --no-maglev --min-semi-space-size=32 --max-semi-space-size=64"
PATIENCE_MS = 120_000
COMMAND = (sys.executable, "-m", "textlab", "--no-browser", "--port")
# With no GPU, a spinner keeps a core busy for as long as a test waits.
NO_ANIMATIONS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("*, ::before, ::after { animation-duration: 0s !important; transition-duration: 0s !important }");
    document.adoptedStyleSheets.push(sheet);
}"""


class Server:
    def __init__(self, home, command=COMMAND, cwd=None, hub=None, port=None):
        """`command` is followed by the `port`, or by a free one. `hub` is the folder of downloaded encoders.

        `python -m textlab` takes the package from `cwd`, if it is there.
        """
        Path(home).mkdir(parents=True, exist_ok=True)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = port = port or probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._log = Path(home) / f"server-{port}.log"
        with self._log.open("w") as log:
            # Without PYTHONPATH, through which an installed program would import the checkout.
            environment = os.environ | {"TEXTLAB_HOME": str(home), "PYTHONPATH": ""}
            environment |= {"HF_HUB_CACHE": str(hub)} if hub else {}
            self.process = subprocess.Popen([*command, str(port)], stdout=log, stderr=log, env=environment, cwd=cwd)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not (found := re.search(r"token=(\S+)\n", self.log)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log
            time.sleep(0.1)
        self.token = found[1]

    @property
    def log(self):
        return self._log.read_text()

    def stop(self):
        self.process.terminate()
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Tab:
    """A visitor with cookies of their own. `page` is Playwright's."""

    def __init__(self, browser, server, width=1280, height=900, dark=False, animated=False, locale="en-US"):
        self.server = server
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light", locale=locale
        )
        self.context.set_default_timeout(PATIENCE_MS)
        if not animated:
            self.context.add_init_script(NO_ANIMATIONS)
        self.outside_requests = []
        self.context.on("request", self._note_if_outside)
        self.page = self.context.new_page()

    def _note_if_outside(self, request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            self.outside_requests.append(request.url)

    def open(self, path="", owner=False, jobs=True):
        self.page.goto(f"{self.server.url}/{path}" + (f"?token={self.server.token}" if owner else ""))
        self.page.locator("h1:visible").first.wait_for()
        return self.settle(jobs)

    def go(self, title):
        """Through the menu, as a user would."""
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        return self.settle()

    def settle(self, jobs=True):
        """Wait until the page is drawn and, with `jobs`, until it shows no progress bar."""
        busy = "[data-testid=stSkeleton], [data-stale=true]" + (", [data-testid=stProgress]" if jobs else "")
        self.page.evaluate("window.busyAt = Date.now()")
        self.page.wait_for_function(
            """busy => {
                if (!document.querySelector('[data-test-script-state=notRunning]') || document.querySelector(busy))
                    window.busyAt = Date.now();
                return Date.now() - window.busyAt > 400;
            }""",
            arg=busy,
            polling=50,
        )
        return self

    def upload(self, path, nth=0):
        self.page.locator("input[type=file]").nth(nth).set_input_files(path)
        return self.settle()

    def load_corpus(self, path):
        """Upload on the Corpus page, and wait until it is the loaded corpus."""
        self.open().upload(path)
        self.page.locator(".tl-badge", has_text=Path(path).name).wait_for()
        return self.settle()

    def click(self, name, role="button", jobs=True):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle(jobs)

    def view(self, title):
        """Opens a view by its tab, or from the menu of further ones."""
        tab = self.page.get_by_role("radio", name=title, exact=True)
        if not tab.count():
            self.page.get_by_test_id("stMenuButton").get_by_role("button", name="More").click()
            tab = self.page.get_by_role("menuitem", name=title, exact=True)
        tab.first.click()
        return self.settle()

    def select(self, label, option, jobs=True):
        box = self.page.get_by_test_id("stSelectbox").filter(has=self.page.get_by_text(label, exact=True)).first
        for tries_left in reversed(range(8)):  # A scroll closes the menu, and an opening expander may still scroll.
            box.locator("input").click()
            box.locator("input").fill(option)
            try:
                self.page.get_by_role("option", name=option).first.click(timeout=8_000)
                break
            except PlaywrightTimeout:
                if not tries_left:
                    raise
                box.locator("input").blur()
        return self.settle(jobs)

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def problems(self):
        return self.page.locator(".tl-problem").all_inner_texts()

    def screenshot(self, path):
        self.page.screenshot(path=path)


@contextmanager
def chromium(*flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*CHROMIUM_FLAGS, *flags])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def running_browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH, and TEXTLAB_CHROMIUM does not name it")
    with chromium(SHORT_VISITS) as launched:
        yield launched


@pytest.fixture
def browser(running_browser):
    """A tab that stayed open would call its server, and be drawn, through all later tests."""
    yield running_browser
    for context in running_browser.contexts:
        context.close()


@pytest.fixture(scope="session")
def server(running_browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), hub=tmp_path_factory.mktemp("empty-hub")) as running:
        yield running


@pytest.fixture
def tab(browser, server):
    """Every browser test also checks that nothing left the machine and that the server hit no bug."""
    logged = len(server.log)
    visitor = Tab(browser, server)
    yield visitor
    visitor.context.close()
    assert visitor.outside_requests == []
    assert "Traceback" not in server.log[logged:], server.log[logged:]
