"""The blind sample on other pages: buttons that lead to labelling it, and the estimate of the shares that it gives."""

import streamlit as st

from textlab.core import Corpus, Matrix, Origin, Recipe
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.splits import Split
from textlab.jobs.labelling import cross_fitting_task
from textlab.predict.cross_fitting import feature_recipe
from textlab.predict.prediction_powered import RandomSample
from textlab.predict.prevalence import Shares
from textlab.ui.components import jobs, label_these, messages, navigation, runs, session
from textlab.workspace import label_edits
from textlab.workspace.imports import subset_in_use
from textlab.workspace.labels import LoadedCorpus

QUEUE_VIEW = "unlabelled"
BLIND_VIEW = "blind-sample"
FINISH_VIEW = "label-the-rest"

_ARROW = ":material/arrow_forward:"


def view_key(loaded: LoadedCorpus) -> str:
    """Returns the key of the setting that holds the open view of the Label page."""
    return f"label.view.{loaded.log.key[:8]}"


def open_view(loaded: LoadedCorpus, view: str) -> None:
    session.workspace().settings.set(view_key(loaded), view)


def too_few_testable_labels(corpus: Corpus, split: Split | None = None) -> bool:
    """Returns whether there are labels, but too few of them were uploaded or labelled blind to test a model."""
    return bool(corpus.labels.checked.labelled.any() and (split or Split()).rows_needed(corpus))


def blind_sample_button(label: str, primary: bool = False) -> None:
    """Opens the blind sample. If it has begun, it is first made up to the size that a score needs."""
    if st.button(label, type="primary" if primary else "secondary", icon=_ARROW, icon_position="right"):
        if loaded := session.workspace().loaded:
            if loaded.now()[1].in_sample.any():
                label_edits.draw_missing_rows(loaded, _rows_needed())
            open_view(loaded, BLIND_VIEW)
        st.switch_page(navigation.page("label"))


def explain_missing_score() -> None:
    """Tells the user of the Train page why there can be no score yet, and what they can do."""
    with st.container(border=True, key="empty-state"):
        st.subheader(score_needs(_rows_needed()), anchor=False)
        st.write(
            tr(
                "A model can learn from every label. But its score would be too high on labels from clusters and "
                "suggestions, and too low on the hard rows that the queue picks. So it is tested only on uploaded "
                "labels, and on random rows that you label without a suggestion."
            )
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            blind_sample_button(tr("Label a blind sample"), primary=True)
            if st.button(tr("Train without a test"), icon=_ARROW, icon_position="right"):
                runs.train_on_predict()
        messages.caption(tr("To see only how well a model copies these labels, use the switch on the left."))


def score_needs(rows: int) -> str:
    return tr_plural("A score needs {count:,} more random row", "A score needs {count:,} more random rows", rows)


def more_rows_button(loaded: LoadedCorpus, sample: RandomSample, from_another_page: bool = False) -> None:
    """Draws the random rows that an estimate lacks, and opens the view in which they are labelled."""

    def go_on() -> None:
        corpus, reviewed = loaded.now()
        can_finish = (reviewed.open & corpus.has_text).any()
        if not (can_finish and sample.unknown.sum() <= sample.needed):
            label_edits.draw_missing_rows(loaded, sample.needed)
            # A sample that is full takes no more rows at once, but the queue still offers random ones.
            is_full = not label_edits.most_to_draw(loaded) and not len(loaded.now()[1].awaiting_blind_label())
            if not (can_finish and is_full):
                open_view(loaded, BLIND_VIEW)
                return
        open_view(loaded, QUEUE_VIEW)

    clicked = st.button(
        tr("Label them now") if sample.needed else tr("Label more random rows"),
        icon=_ARROW,
        icon_position="right",
        on_click=label_these.attempt,
        args=(loaded, "page", go_on),
    )
    if clicked and from_another_page:
        st.switch_page(navigation.page("label"))


def catching_up(loaded: LoadedCorpus, with_button: bool = True) -> bool:
    """Says so if some blind labels do not count, as added rows have too few of them. Returns whether it did."""
    if not (behind := len(loaded.rows_to_catch_up())):
        return False

    def go_on() -> None:
        label_edits.draw_rows_to_catch_up(loaded)
        open_view(loaded, BLIND_VIEW)

    labels = loaded.now()[0].labels
    blind = labels.came_from(Origin.BLIND) & ~loaded.now()[1].uploaded
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        sentence = tr_plural(
            "Random rows must also come from the rows that you added. Until you label {count:,} more, only {fair:,} of "
            "your {total:,} random rows are used for scores and shares.",
            "Random rows must also come from the rows that you added. Until you label {count:,} more, only {fair:,} of "
            "your {total:,} random rows are used for scores and shares.",
            behind,
            fair=int((blind & labels.testable().labelled).sum()),
            total=int(blind.sum()),
        )
        messages.notices([sentence])
        if with_button:
            arguments = (loaded, "page", go_on)
            st.button(tr("Label them now"), "label-catch-up", on_click=label_these.attempt, args=arguments)
    return True


def random_sample(loaded: LoadedCorpus) -> RandomSample:
    return loaded.random_sample(subset_in_use(session.workspace()))


def feature_recipe_in_use(corpus: Corpus) -> Recipe:
    """Returns the recipe of the TF-IDF matrix behind the estimate, and behind the search for wrong labels."""
    return feature_recipe(corpus, session.preparation(), session.seed())


def probabilities(loaded: LoadedCorpus) -> Matrix | None:
    """Returns the cross-fitted probabilities. While they are being computed, draws the progress and returns None."""
    return jobs.obtain(cross_fitting_task(loaded, feature_recipe_in_use(loaded.unedited)))


def estimate_in_words(shares: Shares) -> str:
    return tr_plural(
        "The estimate uses a model's predictions, corrected by the {count:,} random row that you labelled blind. "
        "The lines are 95% intervals for the shares among the rows in use.",
        "The estimate uses a model's predictions, corrected by the {count:,} random rows that you labelled blind. "
        "The lines are 95% intervals for the shares among the rows in use.",
        shares.random_rows,
    )


def _rows_needed() -> int:
    """Returns the rows that the default split lacks or, if it has enough, that a test on the blind sample lacks."""
    corpus = session.workspace().corpus
    return 0 if corpus is None else Split().rows_needed(corpus) or Split("blind").rows_needed(corpus)
