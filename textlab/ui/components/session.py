"""What a page works on: this tab's project, its corpus and preprocessing, and the server's jobs."""

import os
import re
from contextvars import ContextVar
from dataclasses import replace
from functools import cache

# Before any thread starts: Plotly uses pandas if it is in sys.modules, even while another thread is importing it.
import pandas  # noqa: F401
import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from textlab import catalog
from textlab.classroom import participants, quotas
from textlab.core import Recipe, Steps, scope
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.environment import home_folder
from textlab.core.messages import SOURCE_LOCALE, best_locale, configured_locale
from textlab.core.recipe import SEED
from textlab.jobs.board import JOB_WORKERS, JobBoard
from textlab.preprocess.language import in_any_language, in_language
from textlab.preprocess.methods import DEFAULT_PREPARATION
from textlab.storage.home import new_secret
from textlab.workspace.projects import Project, Projects, scope_of

SCHEDULER_VARIABLE = "TEXTLAB_SCHEDULER"
WORKERS_VARIABLE = "TEXTLAB_WORKERS"
OF_TAB = "workspace-"
"""Session state whose key starts with this outlasts a change of project."""
SECRET_KEY = f"{OF_TAB}secret"
PROJECT_KEY = f"{OF_TAB}project"
LOCALE_KEY = f"{OF_TAB}locale"

_FIRST_PAGE_SECONDS = 5
"""The workers wait this long for the first page to be drawn, as their start would slow it."""
_DRAWN_KEY = f"{OF_TAB}drawn"
_PAGE_KEY = f"{OF_TAB}page"
_entered: ContextVar[Project | None] = ContextVar("project", default=None)
"""Of this run's thread, which serves one tab: a page asks for its project hundreds of times."""


def cookie_name() -> str:
    """Browsers share cookies between ports, so each home folder has its own name."""
    return f"textlab-{digest(str(home_folder().resolve()))[:8]}"


def is_secret(value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(r"[A-Za-z0-9_-]{43}", value) is not None


@cache
def board() -> JobBoard:
    workers = int(os.environ.get(WORKERS_VARIABLE) or JOB_WORKERS)
    delay = 0 if participants.in_session() else _FIRST_PAGE_SECONDS
    return JobBoard(os.environ.get(SCHEDULER_VARIABLE) or None, workers=workers, delay=delay)


def projects() -> Projects:
    if SECRET_KEY not in st.session_state:
        cookie = st.context.cookies.get(cookie_name())
        # A browser that refuses cookies gets a workspace for as long as its tab is open.
        st.session_state[SECRET_KEY] = cookie if is_secret(cookie) else new_secret()
    return Projects.of(st.session_state[SECRET_KEY])


def workspace() -> Project:
    """A tab stays in its project, whatever other tabs open or delete, until `switch_to`."""
    if (project_id := st.session_state.get(PROJECT_KEY)) is None:
        project_id = st.session_state[PROJECT_KEY] = projects().latest().id
    if (project := _entered.get()) is None or project.id != project_id:
        project = _enter(project_id)
    return project


def _enter(project_id: str) -> Project:
    project = projects().open(project_id)
    _entered.set(project)
    scope.enter(_scope_in(project))
    return project


def _scope_in(project: Project) -> scope.Scope:
    return replace(scope_of(project), locale=locale())


def locale() -> str:
    """Returns this tab's language: the one that its user chose, or else the server's, or else the browser's."""
    if LOCALE_KEY not in st.session_state:
        st.session_state[LOCALE_KEY] = locale_of(projects(), st.context.headers.get("accept-language", ""))
    return str(st.session_state[LOCALE_KEY])


def locale_of(person: Projects, accept_language: str) -> str:
    chosen = best_locale([str(person.preferences.get("locale", ""))])
    return chosen or configured_locale() or best_locale(accept_language.split(",")) or SOURCE_LOCALE


def set_locale(chosen: str) -> None:
    """Call it from a callback. The choice also holds for the tabs that this person opens later."""
    st.session_state[LOCALE_KEY] = chosen
    _enter(workspace().id)
    projects().preferences.set("locale", chosen)


def switch_to(project: Project) -> None:
    """Call it from a callback, or rerun after it: what is on the page belongs to the project before."""
    st.session_state[PROJECT_KEY] = project.id
    workspace().note_use()


def begin_page(name: str) -> Project:
    """Drops the selections and half-typed values that the tab holds from another project."""
    project = _enter(workspace().id)
    if st.session_state.get(_DRAWN_KEY, project.id) != project.id:
        for key in [key for key in st.session_state if not str(key).startswith(OF_TAB)]:
            del st.session_state[key]
    if name != page_name():
        free_uploads()
    st.session_state[_DRAWN_KEY], st.session_state[_PAGE_KEY] = project.id, name
    return project


def page_name() -> str:
    return str(st.session_state.get(_PAGE_KEY, ""))


def free_uploads() -> None:
    """Streamlit would hold every file that a tab has sent until the tab is closed, even once its uploader is gone."""
    if run := get_script_run_ctx():
        run.uploaded_file_mgr.remove_session_files(run.session_id)


def is_participant() -> bool:
    """Whether the host's limits apply."""
    return participants.is_participant(projects().folder)


def is_host() -> bool:
    return participants.in_session() and participants.is_host(projects().folder)


def upload_megabytes() -> int | None:
    """For an uploader's `max_upload_size`. The server refuses a larger file whatever the uploader says."""
    return participants.limit(participants.UPLOAD) if is_participant() else None


def preparation() -> Steps:
    """The steps chosen on Preprocess, from text to tokens. They apply on every page."""
    if (stored := workspace().settings.get("preparation")) is None:
        return DEFAULT_PREPARATION
    code = language()
    return memo(digest("preparation", stored, code), lambda: in_language(catalog.recipe_from_json(stored).steps, code))


def set_preparation(steps: Steps) -> None:
    workspace().settings.set("preparation", Recipe(in_any_language(steps, language())).to_json())


def language() -> str:
    """Returns the code of the corpus's language, which stemmers and stop lists follow."""
    return "en" if (corpus := workspace().uploaded) is None else corpus.language


def seed(owner: str = "") -> int:
    """Returns the seed of this page, or of the form whose settings start with `owner`.

    Each has its own, so that a change on one page leaves the results of the others alone.
    """
    settings = workspace().settings
    shared = settings.get(SEED.name, SEED.default)  # Format 1 kept one seed for all pages.
    return int(settings.get(f"{owner or page_name()}.{SEED.name}", shared))


def _scope_of_thread() -> scope.Scope:
    """A callback or a fragment may use the cache before it has asked for its workspace."""
    if get_script_run_ctx(suppress_warning=True):
        return _scope_in(workspace())
    # A download is made outside any page, so in a class it may be anybody's.
    return scope.Scope(allowed=quotas.allowed_names() if participants.in_session() else None)


scope.find_by(_scope_of_thread)
