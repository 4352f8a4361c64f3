"""The card with a switch and the settings for each step."""

from collections.abc import Callable, Sequence

import streamlit as st

from textlab.core import Capability, Corpus, Method
from textlab.core.cache import memo
from textlab.core.messages import tr
from textlab.preprocess import methods
from textlab.preprocess.filters import NO_LANGUAGE
from textlab.preprocess.language import in_any_language, is_written_like_english, step_in_language
from textlab.preprocess.languages.scripts import HANGUL
from textlab.preprocess.preparation import NOUN_LANGUAGES, is_idle, moved, nouns_only, steps_of
from textlab.ui.components import controls, messages, preload, session
from textlab.ui.preprocess import state

COMMON = (methods.LOWERCASE, methods.PUNCTUATION, methods.STOP_WORDS, methods.STEM)
_CLEANERS = (
    methods.UNICODE,
    methods.GARBLED,
    methods.HTML,
    methods.URLS,
    methods.EMAILS,
    methods.NUMBERS,
    methods.EMOJI,
    methods.HEADERS,
    methods.QUOTES,
    methods.SIGNATURES,
    methods.PATTERNS,
)
_WORD_FORMS = (methods.CONTRACTIONS, methods.SLANG, methods.SPELLING, methods.LEMMATISE)


def steps_panel(corpus: Corpus) -> None:
    with st.container(gap="xsmall"):
        for method in COMMON:
            state.switch(method)
        if corpus.language in NOUN_LANGUAGES or state.is_active(methods.NOUNS):
            state.switch(methods.NOUNS)
    _language_warning(corpus)
    with st.container(gap="xsmall", key="step-groups"):
        _group("Clean up", tr("Clean up"), lambda: _switches(_CLEANERS))
        _group("Tokenise", tr("Tokenise"), lambda: _tokeniser(corpus))
        _group("Word forms", tr("Word forms"), lambda: _word_forms(corpus))
        _group("Order", tr("Order"), _order)
    st.button(
        tr("Reset"),
        key="preprocess-reset",
        help=tr("Restores the default steps. Your dictionary, lists and tables are kept."),
        icon=":material/restart_alt:",
        type="tertiary",
        on_click=state.reset,
        disabled=in_any_language(session.preparation(), corpus.language)
        == in_any_language(state.after_reset(), corpus.language),
    )


def _language_warning(corpus: Corpus) -> None:
    mappers = [method for method in methods.METHODS if method.has(Capability.MAPS_WORDS) and state.is_active(method)]
    active = [step_in_language(state.current(method), corpus.language) for method in mappers]
    if state.is_active(methods.SPELLING) and is_written_like_english(corpus.language):
        messages.warning(
            tr(
                "“{step}” knows only English, and these texts are not in English. Switch it off.",
                step=methods.SPELLING.title,
            )
        )
    elif state.is_active(methods.NOUNS) and nouns_only(session.preparation(), corpus.language) != session.preparation():
        messages.warning(
            tr("“{step}” needs the Automatic tokeniser. Choose it under Tokenise.", step=methods.NOUNS.title)
        )
    elif any(step.settings["language"] == NO_LANGUAGE for step in active):
        messages.caption(
            tr("Stemming and lemmatising do not change any word, because they have no rules for this language.")
        )


def _group(name: str, title: str, draw: Callable[[], None]) -> None:
    """Draws an expander, whose state is stored under `name`.

    Its content is drawn only while it is open, because the browser lays out even what is hidden.
    """
    with (expander := controls.remembered(st.expander, title, f"preprocess.open.{name}", False)):
        if expander.open:
            draw()


def _word_forms(corpus: Corpus) -> None:
    preload.spelling_dictionaries(corpus)
    _switches(_WORD_FORMS)
    if state.is_active(methods.STEM):
        st.markdown(f"**{methods.STEM.title}**")
        state.settings_inputs(methods.STEM)


def _switches(group: Sequence[Method]) -> None:
    with st.container(gap="xsmall"):
        for method in group:
            if state.switch(method) and method.params:
                with st.container(gap="xsmall", key=f"settings-of-{method.id}"):
                    state.settings_inputs(method)


def _tokeniser(corpus: Corpus) -> None:
    by = state.current(methods.TOKENISE).settings["by"]
    state.settings_inputs(methods.TOKENISE, "by", *["pattern"] * (by == "pattern"), "dictionary")
    has_korean = memo(f"has-korean-{corpus.text_digest}", lambda: corpus.texts.str.contains(HANGUL).any())
    if by == "korean" or (by == "auto" and has_korean):
        state.settings_inputs(methods.TOKENISE, "korean_parts")
    if state.is_active(methods.PUNCTUATION):
        state.settings_inputs(methods.PUNCTUATION)


def _order() -> None:
    preparation = session.preparation()
    with st.container(gap=None):
        for step in steps_of(preparation):
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
                title = step.method.title
                st.text(tr("{step} (exploring)", step=title) if is_idle(step) else str(title), width="stretch")
                for by, arrow, direction in ((-1, "↑", "earlier"), (1, "↓", "later")):
                    st.button(
                        arrow,
                        key=f"move-{step.method.id}-{direction}",
                        type="tertiary",
                        disabled=moved(preparation, step.method, by) is None,
                        on_click=state.move,
                        args=(step.method, by),
                    )
    messages.caption(tr("Steps that work on text stay above Tokenise. Steps that work on tokens stay below it."))
