"""The view of the blind sample: random rows to label from their text alone, and a model's score on them."""

import numpy as np
import streamlit as st

from textlab import catalog
from textlab.classify.methods import AUTO
from textlab.core import Corpus, Message, Origin, Recipe
from textlab.core.escaping import numbered_repeats
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import run_names
from textlab.evaluate.metrics import MEANINGS, TITLES, format_interval, format_score, scores
from textlab.evaluate.splits import FEWEST_TEST_ROWS, Split
from textlab.evaluate.uncertainty import intervals
from textlab.jobs.runs import run_task, runs_of
from textlab.review.edits import Action
from textlab.ui.components import controls, jobs, label_these, layout, messages, navigation, session
from textlab.ui.components.blind_sample import FINISH_VIEW, score_needs
from textlab.ui.components.runs import run_in_use, show_run
from textlab.ui.label.annotator import annotator, blind_card
from textlab.ui.label.state import can_suggest, step_button
from textlab.workspace import label_edits
from textlab.workspace.labels import LoadedCorpus

_USUAL_SIZE = 100
_SPLIT = Split("blind")


def blind_view(loaded: LoadedCorpus) -> None:
    corpus, reviewed = loaded.now()
    size, waiting = int(reviewed.in_sample.sum()), reviewed.awaiting_blind_label()
    if not size:
        with st.container(border=True, key="empty-state"):
            st.subheader(tr("Get an honest score"), anchor=False)
            st.write(
                tr(
                    "Labels from suggestions and clusters make a model look better than it is. Rows that were picked "
                    "for being hard make it look worse. So label a random sample, in which you see nothing but the "
                    "text. It gives the model's score and the shares of the classes."
                )
            )
            _drawing(loaded, 0)
        return
    blind, passed = corpus.labels.came_from(Origin.BLIND), int(reviewed.passed.sum())
    done, fair = int(blind.sum()), int((blind & corpus.labels.testable().labelled).sum())
    with st.container(key="label-lead"):
        messages.caption(_progress(done, passed, size))
    annotator(
        loaded,
        "blind",
        waiting,
        lambda ahead: [blind_card(corpus, position) for position in waiting[ahead].tolist()],
        lambda decision: label_edits.label_blind(loaded, decision),
    )
    needed = max(FEWEST_TEST_ROWS - fair, 0)
    if needed and len(waiting):
        messages.caption(score_needs(needed))
        return
    if not needed and can_suggest(loaded) and (reviewed.open & corpus.has_text).any():
        step_button(loaded, FINISH_VIEW, tr("Finish, with the accuracy and the shares"), primary=not len(waiting))
    settings, result = layout.settings_and_result()
    with settings:
        recipe = None if needed else _model_choice(corpus)
        if not len(waiting):
            _drawing(loaded, size)
    with result:
        if recipe is None:
            messages.caption(score_needs(needed))
        else:
            _score(corpus, recipe)
        if done > fair and not len(loaded.rows_to_catch_up()):
            messages.notices(
                [
                    tr_plural(
                        "{count:,} row is from another subset or from before rows were added, and does not count.",
                        "{count:,} rows are from another subset or from before rows were added, and do not count.",
                        done - fair,
                    )
                ]
            )
        if passed:
            _passed(loaded, passed)


def _progress(done: int, passed: int, size: int) -> str:
    sentences = [
        tr_plural(
            "{done:,} of {count:,} random row labelled.", "{done:,} of {count:,} random rows labelled.", size, done=done
        )
    ]
    if passed:
        sentences.append(tr_plural("You passed {count:,} row.", "You passed {count:,} rows.", passed))
    sentences.append(tr("No label or suggestion is shown. The model that is scored never learns from these rows."))
    return " ".join(sentences)


def _drawing(loaded: LoadedCorpus, drawn: int) -> None:
    corpus, reviewed = loaded.now()
    uploaded, with_uploaded = int((reviewed.uploaded & corpus.has_text).sum()), True
    if uploaded and label_edits.most_to_draw(loaded, with_uploaded=False):
        help_text = tr("Include them to check the uploaded labels. They add nothing to the estimate of the shares.")
        label = tr_plural(
            "Include the {count:,} row that came with a label",
            "Include the {count:,} rows that came with a label",
            uploaded,
        )
        with_uploaded = st.checkbox(label, help=help_text)
    if not (most := label_edits.most_to_draw(loaded, with_uploaded)):
        messages.caption(tr("The sample can hold at most half of the rows, so that some are left to learn from."))
        return
    key = f"label-draw-{drawn}-{most}"

    def draw() -> None:
        label_edits.draw_blind_sample(loaded, drawn + st.session_state[key], with_uploaded)

    more = st.number_input(
        tr("More rows") if drawn else tr("Rows"), 1, most, min(_USUAL_SIZE, most), 25, key=key, width=200
    )
    reach = 98 / np.sqrt(drawn + more)  # The widest 95% interval, that of a score of 50%.
    messages.caption(
        tr_plural(
            "With {count:,} row, a score is accurate to about ±{points:.0f} points. "
            "You can add rows later, but you cannot draw the sample again.",
            "With {count:,} rows, a score is accurate to about ±{points:.0f} points. "
            "You can add rows later, but you cannot draw the sample again.",
            drawn + more,
            points=reach,
        )
    )
    st.button(
        tr("Add to the sample") if drawn else tr("Draw the sample"),
        f"{key}-confirm",
        type="secondary" if drawn else "primary",
        on_click=label_these.attempt,
        args=(loaded, "page", draw),
    )


def _model_choice(corpus: Corpus) -> Recipe:
    """Draws the menu of models to score. It starts on the Predict page's model."""
    auto = catalog.recipe_for(AUTO.step(), session.preparation(), seed=session.seed())
    runs = {run.recipe.digest: run for run in runs_of(session.workspace(), corpus).values()}
    runs.pop(auto.digest, None)
    titles = numbered_repeats({auto.digest: str(AUTO.title)} | run_names(runs))
    help_text = tr("Choose Auto, or any model that you have tried on Train. It learns from the labels as they are now.")
    default = run.recipe.digest if (run := run_in_use(corpus)) else auto.digest
    key = controls.choice(tr("Model"), "label.scored-model", titles, default, help=help_text)
    return runs[key].recipe if key in runs else auto


def _latest_run(corpus: Corpus, recipe: Recipe) -> tuple[str, Evaluation] | None:
    """Returns the recipe's newest run on the blind sample, and its key. A run with the present labels is preferred."""
    runs = runs_of(session.workspace(), corpus).items()
    own = [(key, run) for key, run in runs if run.recipe.digest == recipe.digest and run.split == _SPLIT]
    return min(reversed(own), key=lambda pair: bool(pair[1].outdated_for(corpus)), default=None)


def _score(corpus: Corpus, recipe: Recipe) -> None:
    labels = corpus.labels.checked
    if np.count_nonzero(labels.only(~labels.came_from(Origin.BLIND)).sizes()) < 2:
        messages.notices(
            [Message("This model needs other rows to learn from. Label at least two classes under Improve.")]
        )
        return
    jobs.obtain(run_task(corpus, recipe, _SPLIT), button=tr("Score the model"))
    if (found := _latest_run(corpus, recipe)) is None:
        return
    key, run = found
    if why := run.why_outdated(corpus):
        messages.warning(tr("{cause} Score the model again to get a current result.", cause=why))
    with st.container(border=True):
        messages.heading(
            tr_plural(
                "{method}, on {count:,} row labelled blind",
                "{method}, on {count:,} rows labelled blind",
                len(run.positions),
                method=recipe.method.title,
            )
        )
        for column, name in zip(st.columns(3), run.truth.target.scores[:3], strict=True):
            with column, st.container(gap=None):
                st.metric(str(TITLES[name]), format_score(name, scores(run)[name]), help=str(MEANINGS[name]))
                interval = format_interval(name, intervals(run)[name])
                messages.caption(
                    tr("95% interval: {interval}", interval=interval)
                    if interval
                    else tr("Too few rows for an interval")
                )
        messages.caption(
            tr("Always giving the most common label would score {accuracy:.1%}.", accuracy=run.baseline().accuracy)
        )
        if st.button(tr("See where it goes wrong"), icon=":material/arrow_forward:", icon_position="right"):
            show_run(key)
            st.switch_page(navigation.page("evaluate"))


def _passed(loaded: LoadedCorpus, passed: int) -> None:
    passes = [edit.id for edit in loaded.log.in_force() if edit.action == Action.PASS]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.caption(
            tr_plural(
                "You passed {count:,} row, so it has no label to score against.",
                "You passed {count:,} rows, so they have no label to score against.",
                passed,
            )
        )
        st.button(tr("Bring them back"), on_click=label_these.attempt, args=(loaded, "page", loaded.log.undo, *passes))
