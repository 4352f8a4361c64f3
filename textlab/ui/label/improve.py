"""The third step: the queue of rows to label, with the live accuracy and advice on when to stop."""

import numpy as np
import streamlit as st

from textlab.core import Corpus, Ints, Origin
from textlab.core.digest import digest
from textlab.core.escaping import for_html
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.metrics import format_interval
from textlab.review.active_learning import preferred_order, rows_to_offer, rows_to_pick_from
from textlab.review.edits import names_of_row, one_in
from textlab.review.stopping import FEWEST_TO_SHOW, advice, live_accuracy
from textlab.review.suggestions import Suggestions
from textlab.ui.components import label_these, messages, session
from textlab.ui.components.blind_sample import FINISH_VIEW
from textlab.ui.label.annotator import ROWS_AHEAD, Card, annotator, blind_card, card
from textlab.ui.label.state import CATEGORIES_VIEW, can_suggest, latest_suggestions, step_button
from textlab.workspace import label_categories, label_edits
from textlab.workspace.labels import LoadedCorpus

_ANSWERS_KEPT = "label.answers-kept"


def improve_view(loaded: LoadedCorpus) -> None:
    corpus, reviewed = loaded.now()
    left = int((reviewed.open & corpus.has_text & ~reviewed.passed).sum())
    suggestions, latest = latest_suggestions(loaded) if can_suggest(loaded) and left else (None, None)
    # Once the annotator is in view, it stays.
    begun = f"label-begun-{loaded.unedited.digest}"
    if suggestions is None and latest and latest.working and begun not in st.session_state:
        latest.follow(in_full=True)
        return
    st.session_state[begun] = True
    preferred = preferred_order(_most_wanted(loaded, suggestions), len(corpus), session.seed())
    picks = rows_to_pick_from(corpus, reviewed, loaded.random_order, preferred)
    picks = picks[np.argsort(~np.isin(picks, loaded.to_review), kind="stable")]

    def cards_for(ahead: Ints) -> list[Card]:
        return [
            blind_card(corpus, position) if is_random else _card(corpus, suggestions, position)
            for position, is_random in rows_to_offer(corpus, reviewed, loaded.random_order, picks[ahead], ROWS_AHEAD)
        ]

    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="label-lead"):
        _standing(loaded, suggestions, left)
    annotator(loaded, "queue", picks, cards_for, lambda decision: label_edits.label_from_queue(loaded, decision))
    messages.caption(" ".join(_about_queue(loaded, suggestions, left, learning=bool(latest and latest.working))))
    ask_again_offer(loaded)
    if latest:
        latest.follow()


def _most_wanted(loaded: LoadedCorpus, suggestions: Suggestions | None) -> Ints:
    """Returns the rows that Predict marked for review, and then those that would teach the model most."""
    marked = loaded.to_review
    return marked if suggestions is None else np.append(marked, suggestions.queue[~np.isin(suggestions.queue, marked)])


def _standing_html(suggestions: Suggestions, advice_text: object) -> str:
    """Returns the live accuracy with its interval or, until there is one, how many random rows it needs."""
    several = suggestions.prediction.several
    if (accuracy := live_accuracy(suggestions)) is None:
        figure, title = "–", tr("Accuracy")
        missing = FEWEST_TO_SHOW - len(suggestions.truth)
        detail = tr_plural("It needs {count:,} more random row.", "It needs {count:,} more random rows.", missing)
    else:
        figure, title = f"{accuracy.share:.0%}", tr("Exactly right") if several else tr("Accuracy")
        detail = tr_plural(
            "95% interval: {interval}, from {count:,} random row",
            "95% interval: {interval}, from {count:,} random rows",
            accuracy.rows,
            interval=format_interval("accuracy", (accuracy.low, accuracy.high)),
        )
        if several:
            f1 = float(suggestions.truth.counts(suggestions.tested).score("micro_f1"))
            title = tr("Exactly right (micro F1: {score:.0%})", score=f1)
    return (
        f'<div class="tl-standing"><b>{figure}</b><p><span>{for_html(title)}</span><small>{for_html(detail)}</small>'
        f"</p><p>{for_html(advice_text)}</p></div>"
    )


def ask_again_offer(loaded: LoadedCorpus) -> bool:
    """Offers to ask again about the rows that were answered before a category existed. Returns whether it did."""
    name, answers = label_categories.answers_before_new_category(loaded)
    settings, about = session.workspace().settings, digest(loaded.log.key, name)
    if not answers or settings.get(_ANSWERS_KEPT) == about:
        return False
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.warning(
            tr_plural(
                "You labelled {count:,} row that may belong to “{name}” before you added that category. Until you "
                "check it, the category's share may be too low.",
                "You labelled {count:,} rows that may belong to “{name}” before you added that category. Until you "
                "check them, its share may be too low.",
                len(answers),
                name=name,
            )
        )
        arguments = (loaded, "page", loaded.log.undo, *(edit.id for edit in answers))
        help_text = tr("Takes back those answers, which History can restore. The random rows among them come up again.")
        st.button(tr("Ask me again"), help=help_text, on_click=label_these.attempt, args=arguments)
        st.button(tr("Keep my answers"), type="tertiary", on_click=settings.set, args=(_ANSWERS_KEPT, about))
    return True


def _standing(loaded: LoadedCorpus, suggestions: Suggestions | None, left: int) -> None:
    reviewed = loaded.now()[1]
    if suggestions is not None:
        advised = advice(suggestions, left)
        st.html(_standing_html(suggestions, advised.reason))
        step_button(loaded, FINISH_VIEW, tr("Finish"), primary=advised.can_stop)
    elif not left:
        messages.caption(
            tr("Only rows that you passed are left. You can bring them back under More, in Blind sample.")
            if (reviewed.open & reviewed.passed).any()
            else tr("Every row with text has a label.")
        )
        step_button(loaded, FINISH_VIEW, tr("Finish"), primary=True)
    else:
        messages.caption(
            tr("There are no suggestions for now, but you can label without them. The details are below.")
            if can_suggest(loaded)
            else tr("Suggestions begin once you have typed your categories, or two classes have a row.")
        )
        step_button(loaded, CATEGORIES_VIEW, tr("Categories"))


def _about_queue(loaded: LoadedCorpus, suggestions: Suggestions | None, left: int, learning: bool) -> list[str]:
    """Returns sentences on what is left to do, and on how the rows are chosen."""
    if not left:
        return []
    corpus, reviewed = loaded.now()
    predicted = int((corpus.labels.came_from(Origin.PREDICTED) & corpus.has_text & ~reviewed.passed).sum())
    sentences = []
    if blank := left - predicted:
        sentences.append(tr_plural("{count:,} row has no label.", "{count:,} rows have no label.", blank))
    if predicted:
        sentences.append(
            tr_plural("{count:,} predicted label is unchecked.", "{count:,} predicted labels are unchecked.", predicted)
        )
    if marked := int((reviewed.open & ~reviewed.in_sample)[loaded.to_review].sum()):
        sentences.append(
            tr_plural(
                "{count:,} added row is marked for review, and comes first.",
                "{count:,} added rows are marked for review, and come first.",
                marked,
            )
        )
    elif suggestions is not None:
        sentences.append(tr("You are asked about the rows that teach the model most, so expect it to be unsure."))
    sentences.append(
        tr(
            "One row in {every} is random and has no suggestion, so that it can test the model fairly.",
            every=one_in(reviewed.random_labels),
        )
    )
    if suggestions is not None and suggestions.learned:
        sentences.append(
            tr_plural(
                "The model has learned from {count:,} label.",
                "The model has learned from {count:,} labels.",
                suggestions.learned,
            )
        )
    return [*sentences, tr("Learning…")] if learning else sentences


def _card(corpus: Corpus, suggestions: Suggestions | None, position: int) -> Card:
    predicted = names_of_row(corpus.labels, position)
    if suggestions is None or not (suggested := names_of_row(suggestions.prediction, position)):
        return card(corpus, position, predicted) | {"predicted": predicted}
    likeliest = [suggestions.classes[code] for code in suggestions.likeliest[position]]
    chances = dict(zip(likeliest, suggestions.probabilities[position].tolist(), strict=True))
    return card(corpus, position, suggested, chances) | {"predicted": predicted}
