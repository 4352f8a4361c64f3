"""The Preprocess page: the steps on the left, and on the right the corpus's figures with one view under them."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Corpus, Message, Recipe, Steps
from textlab.core.digest import digest
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.ablation import FOLDS, Ablation, ablate
from textlab.evaluate.metrics import TITLES
from textlab.figures.preprocess import gains
from textlab.jobs.task import Task
from textlab.preprocess.effects import Effects
from textlab.preprocess.methods import METHODS, SPELLING
from textlab.preprocess.preparation import prepared_columns
from textlab.storage.tables import fits_excel
from textlab.ui.components import controls, documents, jobs, layout, messages, session, splits
from textlab.ui.preprocess import state
from textlab.ui.preprocess.document import compare_view, document_view
from textlab.ui.preprocess.effects import corpus_view, summary
from textlab.ui.preprocess.steps import COMMON, steps_panel
from textlab.ui.preprocess.stop_words import stop_words_view
from textlab.ui.preprocess.vocabulary import vocabulary_view

VIEWS = {
    "document": Message("Document"),
    "corpus": Message("Corpus"),
    "stop-words": Message("Stop words"),
    "vocabulary": Message("Vocabulary"),
    "spelling": Message("Spelling"),
}
MORE_VIEWS = {"compare": Message("Compare"), "does-this-help": Message("Does this help?"), "export": Message("Export")}
_SHOWN_ROWS = 8
_SHOWN_CHARACTERS = 200
_MOST_LISTED = 5000


def preprocess_page() -> None:
    corpus = layout.require_corpus()
    settings, result = layout.settings_and_result()
    with settings:
        steps_panel(corpus)
    with result:
        _views(corpus)


def _views(corpus: Corpus) -> None:
    st.html(Path(__file__).with_name("style.css"))
    preparation = session.preparation()
    figures = st.container(key="corpus-figures")
    titles = {name: title for name, title in VIEWS.items() if name != "spelling" or state.is_active(SPELLING)}
    with st.container():  # Directly in a column, they would run off a narrow window rather than wrap.
        view = controls.view("preprocess.view", titles, MORE_VIEWS)
    # These come first, so that they never wait for the whole corpus.
    if view == "document":
        document_view(corpus, preparation)
    elif view == "compare":
        compare_view(corpus)
    elif view == "does-this-help":
        _ablation_view(corpus, preparation)
    with figures:
        effects = summary(corpus, preparation)
    if view == "stop-words":
        stop_words_view(corpus, preparation, ready=effects is not None)
    elif view == "vocabulary":
        vocabulary_view(corpus, preparation, ready=effects is not None)
    elif effects is None:
        if view in ("corpus", "spelling", "export"):
            messages.caption(tr("This view appears when the whole corpus has been preprocessed."))
    elif view == "corpus":
        corpus_view(corpus, preparation, effects)
    elif view == "spelling":
        _spelling_view(preparation, effects)
    elif view == "export":
        _export_view(corpus, preparation)


def _export_view(corpus: Corpus, preparation: Steps) -> None:
    recipe = Recipe(preparation)
    seconds = recipe.estimated_seconds(corpus)
    prepared = state.on_corpus(
        Message("Preparing the export"), "export", prepared_columns, corpus, preparation, seconds
    )
    if prepared is None:
        return
    messages.caption(
        tr(
            "The download has every row and column of your file. It adds these three columns, shown here for the "
            "first rows."
        )
    )
    start = prepared.head(_SHOWN_ROWS).select(pl.all().str.head(_SHOWN_CHARACTERS))
    st.dataframe(
        start.insert_column(0, pl.Series("row", corpus.rows[:_SHOWN_ROWS])),
        hide_index=True,
        column_config={
            "row": st.column_config.NumberColumn(tr("Row"), width=50),
            "cleaned_text": st.column_config.TextColumn(tr("Cleaned text"), width=300),
            "tokens": st.column_config.TextColumn(tr("Tokens"), width=300),
        },
    )
    longest = max(corpus.longest_text, *prepared.select(pl.all().str.len_chars().max()).row(0))
    with st.container(horizontal=True):
        layout.table_download(
            lambda: documents.export_table(corpus, np.arange(len(corpus)), *prepared),
            "preprocessed",
            tr("Text and tokens"),
            excel=fits_excel(len(corpus), longest),
            metadata=corpus.metadata_columns,
        )
        st.download_button(
            tr("Steps as JSON"),
            json.dumps(recipe.to_json(), indent=1, ensure_ascii=False),
            "preprocessing.json",
            "application/json",
            help=tr("Use this file with `--recipe` on the command line."),
            icon=":material/download:",
            on_click="ignore",
        )


def _ablation_view(corpus: Corpus, preparation: Steps) -> None:
    if (corpus.labels.sizes() > 0).sum() < 2:
        messages.notices(
            [Message("This view needs labels of at least two classes. Choose a label column on the Corpus page.")]
        )
        return
    messages.caption(
        tr(
            "This tests the steps that are on, and the most common other ones. It trains a linear SVM on TF-IDF with "
            "and without each step, by {folds}-fold cross-validation. Without Tokenise, the text is split at spaces.",
            folds=FOLDS,
        )
    )
    steps = tuple(state.current(method) for method in METHODS if state.is_active(method) or method in COMMON)
    seed = splits.training_seed()  # It decides which rows Train tests on.
    key = digest(corpus.digest, Recipe(preparation, seed).digest, [step.to_json() for step in steps])
    task = Task(Message("Testing each step"), "preprocess-step-tests", key, ablate, (corpus, preparation, steps, seed))
    if ablation := jobs.obtain(task, button=tr("Test each step")):
        splits.note_tuning(corpus)
        _ablation_results(ablation)


def _ablation_results(ablation: Ablation) -> None:
    messages.heading(
        tr_plural(
            "{score} with your settings: {accuracy:.1%} ± {margin:.1f}, on {count:,} document",
            "{score} with your settings: {accuracy:.1%} ± {margin:.1f}, on {count:,} documents",
            ablation.rows,
            score=TITLES[ablation.score],
            accuracy=ablation.accuracy,
            margin=100 * ablation.margin,
        )
    )
    layout.chart(gains(ablation), "gains", tr("Each step's gain, with its interval"), displayModeBar=False)
    points = (pl.col("with", "without", "gain", "margin") * 100).round(1)
    titles = [pl.Series(name, list(map(str, ablation.titles(name))), pl.String) for name in ("step", "verdict")]
    number, accuracy_help = st.column_config.NumberColumn, tr("The score, with every other step as it is now.")
    layout.table(
        ablation.table.with_columns(points, *titles),
        "step-gains",
        tr("The score with and without each preprocessing step"),
        height="content",
        column_config={
            "step": tr("Step"),
            "on": tr("On"),
            "with": number(tr("With the step"), format="%.1f%%", help=accuracy_help),
            "without": number(tr("Without the step"), format="%.1f%%", help=accuracy_help),
            "gain": number(tr("Gain"), format="%+.1f", help=tr("The difference in the score, in percentage points.")),
            "margin": number(tr("Margin"), format="± %.1f", help=tr("The 95% interval of the gain, paired by row.")),
            "verdict": tr("Verdict"),
        },
    )
    chance = Message(
        "If an interval includes zero, the difference may be due to chance. The intervals allow for the choice of "
        "test rows, but not for the choice of training rows."
    )
    messages.notices([chance, *ablation.notices])


def _spelling_view(preparation: Steps, effects: Effects) -> None:
    corrections = effects.corrections
    if vetoed := state.current(SPELLING).settings["vetoed"]:
        messages.caption(
            tr_plural(
                "{count:,} word is vetoed. It is listed in “Never correct”, under “Word forms”.",
                "{count:,} words are vetoed. They are listed in “Never correct”, under “Word forms”.",
                len(vetoed),
            )
        )
    if corrections.is_empty():
        messages.notices([Message("No word was corrected.")])
        return
    caption = [
        tr_plural(
            "{count:,} correction was made.", "{count:,} corrections were made.", int(corrections["times"].sum())
        ),
        tr("Tick the wrong ones and press “Veto”. A frequent correction is often jargon, and not an error."),
    ]
    if len(corrections) > _MOST_LISTED:
        caption.append(tr("Only the {listed:,} commonest corrections are listed.", listed=_MOST_LISTED))
    messages.caption(" ".join(caption))
    event = st.dataframe(
        corrections.head(_MOST_LISTED),
        column_config={"typed": tr("Typed"), "corrected": tr("Corrected to"), "times": tr("Times")},
        key=f"corrections-{Recipe(preparation).digest}",
        hide_index=True,
        on_select="rerun",
    )
    ticked = [corrections["typed"][row] for row in event["selection"]["rows"]]
    with st.container(horizontal=True):
        st.button(tr("Veto"), key="veto", disabled=not ticked, on_click=state.extend, args=(SPELLING, "vetoed", ticked))
        layout.table_download(lambda: corrections, "corrections")
