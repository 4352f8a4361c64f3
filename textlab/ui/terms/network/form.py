"""The Network view's controls, which lie in a row so that the figure has the page's whole width."""

import re
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError, Message, Recipe, Steps, Tokens
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.messages import tr, tr_plural
from textlab.corpus.boundaries import SENTENCE
from textlab.corpus.dates import date_columns
from textlab.corpus.groups import Groups, by_class, by_column
from textlab.jobs.task import Task
from textlab.preprocess.preparation import cache_key
from textlab.terms.cooccurrence import (
    DOCUMENT,
    FEWEST_TERMS,
    WEIGHTS,
    Windows,
    row_windows,
    sentence_tokens,
    usual_window,
)
from textlab.terms.word_network import ALL_LINKS, NetworkSettings, usual_links
from textlab.ui.components import controls, forms, matrices, messages, session
from textlab.ui.components.concordance import typed_term

KEY = "terms.network"
MOST_DRAWN_TERMS = 150

_MOST_LINKS = 2000
_WIDTHS = (2, 3, 5, 10, 20, 50)
_SENTENCE_CHARACTERS_A_SECOND = 4e6
_EACH, _OVERALL = "each", "overall"
_KEPT = {
    _EACH: Message("Each term's strongest"),
    _OVERALL: Message("The strongest overall"),
    ALL_LINKS: Message("Every link"),
}
_CLASSES, _COLUMN = "classes", "column:"


@dataclass(frozen=True, eq=False)
class Form:
    """What the controls chose."""

    corpus: Corpus
    preparation: Steps
    window: str
    settings: NetworkSettings
    typed_terms: tuple[str, ...]

    def key(self, *more: object) -> str:
        corpus = self.corpus
        return digest(KEY, cache_key(self.preparation, corpus), corpus.language, self.window, *more)

    def windows(self) -> Windows | None:
        """Returns None while a job finds the words."""
        corpus = self.corpus
        if self.window != SENTENCE:
            tokens = matrices.tokens(corpus, self.preparation)
            return None if tokens is None else row_windows(corpus, tokens, self.window)
        task = Task(Message("Finding sentences"), "sentences", self.key(), sentence_tokens, (corpus, self.preparation))
        seconds = memo(self.key("seconds"), lambda: Recipe(self.preparation).estimated_seconds(corpus))
        found = matrices.result_of(task, seconds + corpus.characters / _SENTENCE_CHARACTERS_A_SECOND)
        return None if found is None else Windows(found[0], found[1], SENTENCE)

    def settings_for(self, tokens: Tokens, around: str = "") -> NetworkSettings:
        """Returns the settings with the typed words in the form that preprocessing gives them."""

        def term(word: str) -> str:
            return word and (typed_term(self.corpus, self.preparation, tokens, word).term or word)

        return replace(self.settings, around=term(around), terms=tuple(map(term, self.typed_terms)))


def network_form(corpus: Corpus, kind: str, usual_terms: int, around: bool = False) -> Form:
    top = terms_input(kind, usual_terms)
    help_text = tr("Two terms co-occur when they are in the same document, sentence, or run of this many words.")
    units = {DOCUMENT: tr("A document") if corpus.owners is None else tr("A passage"), SENTENCE: tr("A sentence")}
    units |= {str(width): tr_plural("{count} word", "{count} words", width) for width in _WIDTHS}
    window = controls.choice(tr("Together in"), f"{KEY}.window", units, usual_window(corpus), help=help_text, width=140)
    help_text = tr(
        "Jaccard is the share of two terms' documents that have both, and the cosine is similar. The count favours "
        "common terms. Normalised PMI favours rare terms that seldom occur apart."
    )
    weight = controls.choice(tr("Link weight"), f"{KEY}.weight", WEIGHTS, help=help_text, width=140)
    with settings_menu():
        preparation = preparation_form()
        help_text = tr("With the strongest overall, a few common terms can take most of the links.")
        kept = controls.choice(tr("Links to keep"), f"{KEY}.kept", _KEPT, help=help_text)
        links = ALL_LINKS if kept == ALL_LINKS else _links_input(kind, usual_links(top, around))
        typed = controls.remembered(
            st.text_area,
            tr("Only these terms"),
            f"{KEY}.terms.{corpus.first_text_digest[:8]}",
            "",
            placeholder=tr("Words, separated by commas"),
            help=tr("Leave this empty to use the commonest terms."),
            max_chars=5000,
        )
        help_text = tr("Another seed gives another arrangement, and can change the communities a little.")
        options = {"min_value": 0, "max_value": 999_999, "help": help_text}
        seed = controls.remembered(st.number_input, tr("Seed"), f"{KEY}.seed", session.seed(), **options)
    words = tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,，、\n]", typed)))))
    if len(words) > MOST_DRAWN_TERMS:
        raise InputError(Message("A figure holds at most {most} terms. Type fewer.", most=MOST_DRAWN_TERMS))
    return Form(corpus, preparation, window, NetworkSettings(top, weight, links, kept == _OVERALL, seed=seed), words)


def terms_input(kind: str, usual: int) -> int:
    options = {"min_value": FEWEST_TERMS, "max_value": MOST_DRAWN_TERMS, "step": 10, "width": 125}
    return int(controls.remembered(st.number_input, tr("Number of terms"), f"{KEY}.top.{kind}", usual, **options))


def settings_menu() -> DeltaGenerator:
    return st.popover(tr("Settings"), icon=":material/tune:", key="network-settings")


def preparation_form() -> Steps:
    return forms.exploring_preparation(KEY, nouns=True)


def groups_form(corpus: Corpus, most_classes: int) -> Groups | None:
    """Returns the chosen groups, or None until the user has said in which order the dates are written."""
    titles = {_CLASSES: tr("The classes")} if np.count_nonzero(corpus.labels.sizes()) > 1 else {}
    if not (titles := titles | {_COLUMN + name: name for name in corpus.metadata_columns}):
        raise InputError(
            Message("This needs groups of documents. Choose a label column on the Corpus page, or label some rows.")
        )
    if (chosen := controls.choice(tr("Groups"), f"{KEY}.groups", titles, width=140)) == _CLASSES:
        return by_class(corpus.labels, most_classes)
    column, order = chosen.removeprefix(_COLUMN), ""
    if column in memo(digest("date-columns", corpus.digest), lambda: date_columns(corpus)):
        if (answer := controls.date_order(corpus, column, width=170)) is None:
            return None
        order = answer
    key = digest("network-groups", corpus.digest, column, order)
    return memo(key, lambda: by_column(corpus, column, date_order=order or None))


def two_groups(groups: Groups) -> tuple[int, int]:
    """Returns the codes of the two chosen groups. At first they are the largest."""
    sizes = groups.members.sizes()
    if np.count_nonzero(sizes) < 2:
        raise InputError(Message("There is only one group here. Choose another column."))
    codes: list[int] = []
    for label, key in ((tr("Compare"), "first"), (tr("Compared with"), "second")):
        offered = [code for code in np.flatnonzero(sizes).tolist() if code not in codes]
        titles = {groups.names[code]: groups.titles[code] for code in offered}
        largest = groups.names[max(offered, key=sizes.__getitem__)]
        codes.append(groups.names.index(controls.choice(label, f"{KEY}.{key}", titles, largest, width=170)))
    return codes[0], codes[1]


def _links_input(kind: str, usual: int) -> int | None:
    options = {"min_value": 1, "max_value": _MOST_LINKS, "step": 10, "placeholder": str(usual)}
    links = controls.remembered(st.number_input, tr("Number of links"), f"{KEY}.links.{kind}", None, **options)
    messages.caption(tr("Left empty, it follows the number of terms."))
    return None if links is None else int(links)
