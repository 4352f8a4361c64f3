"""What surrounds every page: the menu, the loaded corpus and the running jobs."""

from pathlib import Path

import streamlit as st

from textlab.core import InputError
from textlab.core.literal import for_html
from textlab.ui import jobs, messages, session
from textlab.ui.navigation import MENU, page

_ASSETS = Path(__file__).parent / "assets"


def shell() -> None:
    # An emoji, set before the menu: a Material icon as favicon would be fetched from Google.
    st.set_page_config(page_icon="🔬", layout="wide", initial_sidebar_state=220)
    st.html(_ASSETS / "style.css")
    st.logo(str(_ASSETS / "logo.svg"), size="large")
    current = st.navigation({group: [page(name) for name in names] for group, names in MENU.items()}, expanded=True)
    with st.sidebar:
        _corpus_badge()
        jobs.sidebar_list()
    try:
        current.run()
    except InputError as error:
        messages.problem(error)
    _unreadable_files()


def _unreadable_files() -> None:
    def remove(paths: list[Path]) -> None:
        for path in paths:
            path.unlink(missing_ok=True)

    if unreadable := session.workspace().take_unreadable():
        kinds = ", ".join(sorted({path.parent.name.replace("-", " ") for path in unreadable}))
        with st.sidebar:
            messages.warning(f"Some saved work ({kinds}) is left out. {next(iter(unreadable.values()))}")
            st.button("Delete what cannot be opened", on_click=remove, args=(list(unreadable),))


def _corpus_badge() -> None:
    if (corpus := session.workspace().corpus) is None:
        return
    classes = int((corpus.labels.sizes() > 0).sum())
    labels = f"{classes:,} class{'es' * (classes != 1)}" if classes else "no labels"
    st.html(f'<div class="tl-badge"><b>{for_html(corpus.name)}</b>{len(corpus):,} documents · {labels}</div>')
