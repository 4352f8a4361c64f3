"""What surrounds every page: the menu, the open project and the running jobs."""

from functools import partial
from pathlib import Path

import streamlit as st

from textlab.classroom import participants
from textlab.core import InputError, Message
from textlab.core.escaping import for_html
from textlab.core.messages import joined, tr
from textlab.corpus.public import shown_name
from textlab.storage.settings import StoredSettings
from textlab.ui.components import guide, jobs, messages, session
from textlab.ui.components.navigation import HOST_MENU, MENU, former_pages, page
from textlab.ui.components.project_switching import saved_work
from textlab.ui.components.term_actions import last_edit_bar
from textlab.ui.server.language import language_menu, translation_credit
from textlab.workspace import offers
from textlab.workspace.clusterings import NAMES
from textlab.workspace.projects import Project

_ASSETS = Path(__file__).parent / "assets"
_REFUSALS = (_ASSETS / "refusals.js").read_text("utf-8")
_KEYBOARD = f"<script>{{{(_ASSETS / 'keyboard.js').read_text('utf-8')}}}</script>"
_TYPED_WORK = (NAMES, "preprocess.last.", "predict.files")
"""Settings that hold what the user named or typed, and that a reset therefore leaves."""


def shell(problem: Message | None = None) -> None:
    """`problem` is what went wrong in the callback before this run."""
    # An emoji, set before the menu: a Material icon as favicon would be fetched from Google.
    st.set_page_config(page_icon="🔬", layout="wide", initial_sidebar_state=220)
    st.html(_ASSETS / "style.css")
    st.container(key="script-keyboard").html(_KEYBOARD, unsafe_allow_javascript=True)
    if participants.in_session():
        st.components.v2.component("textlab_refusals", js=_REFUSALS)(key="script-refusals")
    st.logo(str(_ASSETS / "logo.svg"), size="large")
    groups = MENU | HOST_MENU if session.is_host() else MENU
    menu = {str(group): [page(name) for name in names] for group, names in groups.items()}
    next(iter(menu.values())).extend(former_pages())
    current = st.navigation(menu, expanded=True)
    project = session.begin_page(current.url_path or "corpus")
    language_menu()
    messages.forget_warning()
    if project.deleted:
        _deleted()
        return
    project.note_use()
    with st.sidebar:
        _badge(project)
        jobs.sidebar_list()
        translation_credit()
    if problem:
        messages.problem(problem)
    last_edit_bar()
    _damaged_settings(project)
    _unreadable_files("before")  # After st.stop, as on Corpus when the corpus cannot be opened, nothing is drawn.
    try:
        with st.container(key="guide-place", gap="xxsmall"):  # Always there, so that the page keeps its place.
            guide.steps_bar()
        current.run()
        guide.next_step()
    except InputError as error:
        if error.message != problem:
            messages.problem(error)
    finally:  # Most pages can end by st.stop.
        session.board().start()
    _unreadable_files("after")


def offer_reset() -> None:
    """A setting that breaks its page, as one from a project file can, may do so before its control is drawn."""
    prefix = f"{session.page_name()}."
    if any(name.startswith(prefix) for name in session.workspace().settings.all()):
        st.button(
            tr("Reset this page's settings"),
            icon=":material/restart_alt:",
            help=tr(
                "The choices on this page return to their defaults. Names, word lists, labels, runs and models stay."
            ),
            on_click=session.workspace().settings.forget,
            args=(prefix, _TYPED_WORK),
        )


def _deleted() -> None:
    st.title(tr("Project deleted"), anchor=False)
    st.write(tr("This project has been deleted in another tab."))
    st.button(tr("Go on"), type="primary", on_click=lambda: session.switch_to(session.projects().latest()))


def _damaged_settings(project: Project) -> None:
    stores = {
        tr("The file with this project's settings is damaged."): project.settings,
        tr("The file with this project's name is damaged."): project.notes,
    }
    if session.is_host():
        stores[tr("The file with the class's passphrase and limits is damaged.")] = participants.settings()
        stores[tr("The file that lists the offered corpora is damaged.")] = offers.commons().settings
    for place, (cause, settings) in enumerate(stores.items()):
        if files := settings.damaged_files():
            remedy = tr(
                "TextLab uses the part that it could still read, and the defaults for the rest. "
                "The damaged file is kept until you delete it, so you can copy word lists or names from it."
            )
            messages.warning(f"{cause} {remedy}")
            with st.container(horizontal=True):
                st.download_button(
                    tr("Download the damaged file"),
                    partial(_contents, settings),
                    f"damaged-{files[0].name.partition('.')[0]}.txt",
                    key=f"damaged-{place}",
                    on_click="ignore",
                )
                st.button(
                    tr("Delete the damaged file"), key=f"discard-{place}", on_click=settings.discard_damaged_files
                )


def _contents(settings: StoredSettings) -> bytes:
    return b"\n\n".join(path.read_bytes() for path in settings.damaged_files())


def _unreadable_files(key: str) -> None:
    def remove(paths: list[Path]) -> None:
        for path in paths:
            path.unlink(missing_ok=True)

    if unreadable := session.workspace().take_unreadable():
        kinds = sorted({path.parent.name for path in unreadable})
        with st.sidebar:
            messages.warning(
                tr(
                    "Some saved work could not be opened ({folders}). {cause}",
                    folders=kinds,
                    cause=next(iter(unreadable.values())),
                )
            )
            st.button(
                tr("Delete what cannot be opened"), key=f"unreadable-{key}", on_click=remove, args=(list(unreadable),)
            )


def _badge(project: Project) -> None:
    if (corpus := project.corpus) is None:
        if not project.is_empty:
            facts = [tr("No corpus"), *saved_work(project)]
            st.html(f'<div class="tl-badge"><b>{for_html(project.name)}</b>{for_html(joined(" · ", facts))}</div>')
        return
    source = "" if project.name.startswith(corpus.name) else f"{for_html(shown_name(corpus.name))}<br>"
    name = for_html(shown_name(project.name))
    st.html(f'<div class="tl-badge"><b>{name}</b>{source}{for_html(corpus.summary)}</div>')
