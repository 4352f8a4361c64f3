"""Pages under AppTest, with a fresh workspace and real Dask workers."""

import functools
import secrets
from pathlib import Path

import pytest

from tests.support.messages import recording, said


@functools.cache
def _make_app_test_quicker():
    """AppTest reads every installed package's metadata for each new app, and polls each run every millisecond."""
    from streamlit.components.v2 import manifest_scanner
    from streamlit.testing.v1 import local_script_runner

    poll = local_script_runner.require_widgets_deltas

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        if not runner.script_stopped():
            poll(runner, 0)  # It stops the script and reports the timeout.

    manifest_scanner.scan_component_manifests = functools.cache(manifest_scanner.scan_component_manifests)
    local_script_runner.require_widgets_deltas = wait


class App:
    def __init__(self, secret=None):
        """With another's `secret`, a second tab of the same person."""
        from streamlit.testing.v1 import AppTest

        from textlab.ui.components import session
        from textlab.workspace.projects import Projects

        _make_app_test_quicker()
        self.secret = secret or secrets.token_urlsafe(32)
        self.projects = Projects.of(self.secret)
        self.board = session.board()
        self.at = AppTest.from_file(str(Path(__file__).with_name("entry.py")), default_timeout=120)
        self.at.session_state[session.SECRET_KEY] = self.secret
        self.workspace = self.projects.latest()

    @property
    def workspace(self):
        """The project that this tab is in now."""
        from textlab.ui.components import session

        return self.projects.open(self.at.session_state[session.PROJECT_KEY])

    @workspace.setter
    def workspace(self, project):
        from textlab.ui.components import session

        self.at.session_state[session.PROJECT_KEY] = project.id

    def restart(self):
        """As after a restart of the server: nothing is in memory."""
        from textlab.core import cache
        from textlab.workspace import projects

        projects._open.clear()
        cache.clear()
        return self.run()

    def open(self, page, corpus=None, settings=None):
        """`settings` are remembered widgets' values, by key."""
        if corpus is not None:
            self.workspace.load_corpus(corpus)
        for key, value in (settings or {}).items():
            self.workspace.settings.set(key, value)
        self.at.switch_page(f"../../pages/{page}.py")
        return self.run()

    def run(self):
        """Rerun until every job has ended and its result is drawn."""
        while True:
            before = set(self.board.jobs_of(self.workspace))
            with recording() as self.messages:
                self.at.run()
            assert not self.at.exception, self.at.exception[0].value
            jobs = [job for job in self.board.jobs_of(self.workspace) if job.active or job not in before]
            if not jobs and not self.at.get("progress"):
                return self
            for job in jobs:
                assert job.ended.wait(300), f"{job.title} never ended"

    def name_input(self, cluster):
        """The box for a theme's name on the Clusters page."""
        return next(box for box in self.at.text_input if box.key.startswith(f"clusters-name-{cluster}-"))

    def components(self, name):
        """The page's own browser components that have this in their name."""
        return [each for each in self.at.get("bidi_component") if name in each.proto.component_name]

    def click(self, label):
        next(button for button in self.at.button if button.label == label).click()
        return self.run()

    def said(self, part_of_id="", **values):
        """Whether the last run of the page showed a message with these values."""
        return said(self.messages, part_of_id, **values)

    @property
    def html(self):
        return "\n".join(element.proto.body for element in self.at.get("html"))

    @property
    def problems(self):
        return [
            element.proto.body for element in self.at.get("html") if 'class="tl-box tl-problem"' in element.proto.body
        ]


@pytest.fixture(scope="session")
def board():
    from textlab.ui.components import session

    # pytest walks through the loggers between phases, which fails while the workers' starting thread adds some.
    session.board().call(int)
    yield session.board()
    session.board().close()
    session.board.cache_clear()


@pytest.fixture
def app(board):
    return App()


@pytest.fixture
def in_class():
    """A class is in session, with the first limits and nothing offered or allowed."""
    from textlab.classroom import participants as classroom
    from textlab.workspace import offers

    classroom.set_in_session(True)
    yield
    classroom.set_in_session(False)
    classroom.settings().forget("")
    for key in offers.offered():
        offers.withdraw(key)


@pytest.fixture(autouse=True)
def encoder_switches_start_off(monkeypatch):
    """The tiny encoders know no language, so a page uses them only where a test switches them on."""
    monkeypatch.setattr("textlab.ui.components.encoders.ON_AT_FIRST", False)


@pytest.fixture
def homework(tmp_path, monkeypatch):
    """There is no assignment, no challenge and no answer yet. It gives the folder in which they will be kept."""
    monkeypatch.setattr("textlab.classroom.records.folder", lambda: tmp_path / "homework")
    return tmp_path / "homework"
