"""The Predict page: the model and its threshold in a card, and beside them the corpus, file or text to label."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from textlab.core import Corpus, Floats, InputError, Ints, Labels, Message, Origin, Target
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.messages import tr, tr_plural
from textlab.corpus.imports import ImportAttempt, Upload
from textlab.corpus.passages import USUAL_WORDS, has_long_documents
from textlab.corpus.public import shown_name
from textlab.corpus.table import InputFile, ReadOptions
from textlab.evaluate.metrics import format_probability
from textlab.figures.classes import display_order, shown_names
from textlab.figures.predictions import likeliest_classes, precision_figure
from textlab.jobs.batches import WaitingFile
from textlab.jobs.runs import FILE_ANSWERS_SHELF, READINGS_SHELF, reading_task
from textlab.predict.final_model import SavedModel
from textlab.predict.statuses import STATUS_TITLES, Labelling, Status
from textlab.predict.thresholds import DEFAULT_PRECISION, Threshold, precision_curve, threshold_for, threshold_in_words
from textlab.review.edits import Action
from textlab.storage.model_files import model_bytes
from textlab.storage.originals import Original
from textlab.ui.components import controls, jobs, layout, messages, session
from textlab.ui.components.encoders import encoders_ready
from textlab.ui.components.file_format import format_boxes
from textlab.ui.components.runs import CORPUS_VIEW, PREDICT_VIEW_KEY
from textlab.ui.predict.models import ModelInUse, colours_for, model_choice, model_uploader
from textlab.ui.predict.results import labelled_rows
from textlab.workspace import imports
from textlab.workspace.predictions import answer_text

_FILE_VIEW, _TEXT_VIEW = "label-a-file", "type-a-text"
_VIEWS = {
    CORPUS_VIEW: Message("Label this corpus"),
    _FILE_VIEW: Message("Label a file"),
    _TEXT_VIEW: Message("Type a text"),
}

_LIKELIEST = 5
_DECISION_RULES = {
    Target.SEVERAL: Message(
        "Each label has its own probability, and is given if that is above the label's own threshold. "
        "The confidence is the chance that the whole set of labels is right."
    ),
    Target.ORDERED: Message("The answer is the median of these probabilities, which need not be the likeliest class."),
}

_FILE_SHELF, _FILE_KEY = "file-to-label", "current"
_FILE_SETTINGS = "predict.file."
_FORMAT_KEY, _TEXT_COLUMNS_KEY = f"{_FILE_SETTINGS}format", f"{_FILE_SETTINGS}text_columns"
_UNIT_KEY, _PASSAGE = f"{_FILE_SETTINGS}unit", "passage"
_PROBLEM_KEY = "file-to-label-problem"


def predict_page() -> None:
    settings, main = layout.settings_and_result()
    with settings:
        card = st.container()
        model_uploader()
    with card:
        if (in_use := model_choice(main)) is None:
            return
        saved = in_use.saved
        _about_model(saved)
        threshold = _threshold(saved)
    with main:
        if encoders_ready(saved.model):
            _chosen_view(in_use, threshold)
        layout.recipe_line(saved.model.recipe)
        messages.notices(saved.notices)


def _about_model(saved: SavedModel) -> None:
    method = saved.model.recipe.method
    messages.caption(
        tr_plural(
            "{method}, trained on {count:,} row of {corpus}, with {classes:,} classes. {test}",
            "{method}, trained on {count:,} rows of {corpus}, with {classes:,} classes. {test}",
            saved.training_rows,
            method=method.title,
            corpus=shown_name(saved.corpus_name),
            classes=len(saved.model.classes),
            test="" if saved.held_out is None else saved.test_in_words(),  # The threshold's notice says so.
        )
    )
    content, name = partial(model_bytes, saved), f"{method.id}.textlab"
    st.download_button(tr("Save the model"), content, name, icon=":material/download:", on_click="ignore")


def _threshold(saved: SavedModel) -> Threshold | None:
    if (held_out := saved.held_out) is None:
        messages.notices([threshold_in_words(None, DEFAULT_PRECISION)])
        return None
    help_text = tr(
        "The share of the automatic labels that must be right. Less confident rows are marked for review. "
        "With few held-out rows, the threshold is stricter."
    )
    if saved.model.target is Target.SEVERAL:
        help_text = f"{help_text} {tr('A row is wrong if any of its labels was missed, or any other label was given.')}"
    options = {"min_value": 50, "max_value": 99, "format": "%d%%", "help": help_text}
    default = round(100 * DEFAULT_PRECISION)
    target = controls.remembered(st.slider, tr("Target precision"), "predict.precision", default, **options) / 100
    threshold, curve = threshold_for(held_out, target), precision_curve(held_out)
    if len(curve.automated):
        alt = tr("Precision on the held-out rows, against the share of rows that are labelled automatically")
        layout.chart(precision_figure(curve, target, threshold), "predict-precision", alt, displayModeBar=False)
    (messages.caption if threshold else messages.warning)(threshold_in_words(held_out, target))
    return threshold


def _chosen_view(in_use: ModelInUse, threshold: Threshold | None) -> None:
    corpus = session.workspace().corpus
    unfinished = corpus is not None and bool((corpus.has_text & ~corpus.labels.checked.labelled).any())
    views = {view: title for view, title in _VIEWS.items() if corpus is not None or view != CORPUS_VIEW}
    default = CORPUS_VIEW if unfinished else _FILE_VIEW
    view = controls.choice(
        tr("View"), PREDICT_VIEW_KEY, views, default, st.segmented_control, label_visibility="collapsed"
    )
    if view == _TEXT_VIEW:
        _typed_text(in_use, threshold)
    elif corpus and view == CORPUS_VIEW:
        _own_corpus(in_use, threshold, corpus, unfinished)
    elif file := _file_to_label(in_use.saved):
        file_corpus, original, as_read = file
        labelled_rows(in_use, threshold, file_corpus, None, original, as_read)


def _own_corpus(in_use: ModelInUse, threshold: Threshold | None, corpus: Corpus, unfinished: bool) -> None:
    if renamed := _renamed_classes(in_use.saved):
        messages.problem(
            tr(
                "This model predicts the class “{name}”, which you have renamed or merged in this corpus. "
                "Choose a model that was trained on the present labels, or undo that edit on the Label page.",
                name=renamed[0],
            )
        )
        return
    if predicted := int(corpus.labels.came_from(Origin.PREDICTED).sum()):
        messages.caption(
            tr_plural(
                "{count:,} row has only a predicted label, so this model labels it again.",
                "{count:,} rows have only a predicted label, so this model labels them again.",
                predicted,
            )
        )
    elif unfinished:
        messages.caption(tr("The corpus stays as it is. To keep these answers, use Finish on the Label page."))
    labelled_rows(in_use, threshold, corpus, corpus.labels.checked, imports.original_of(session.workspace()))


def _renamed_classes(saved: SavedModel) -> list[str]:
    """Returns the classes of a model file that would be counted beside their own new names."""
    if (loaded := session.workspace().loaded) is None:
        return []
    renamed = {name for edit in loaded.log.in_force() if edit.action == Action.RENAME for name in edit.names}
    return [name for name in saved.model.classes if name in renamed and name not in loaded.now()[0].labels.classes]


def _typed_text(in_use: ModelInUse, threshold: Threshold | None) -> None:
    options = {"placeholder": tr("Type or paste a text, then press Ctrl+Enter"), "height": 120}
    text = controls.remembered(st.text_area, tr("Text to label"), "predict.text", "", **options)
    st.button(tr("Label it"), type="primary")  # Leaving the box is what sends the text.
    if not text.strip():
        return
    board, classes = session.board(), in_use.saved.model.classes
    with st.spinner(tr("Reading")):
        key = digest("typed", in_use.key, text)
        answers, probabilities = memo(key, lambda: board.call(answer_text, in_use.supply, text))
    with st.container(border=True, key="typed-prediction"):
        if not answers.answered[0]:
            messages.heading(STATUS_TITLES[Status.NO_TEXT])
            messages.caption(tr("The model knows none of these words, so any answer would be a guess."))
            return
        name, confidence = shown_names(answers.prediction)[0], format_probability(answers.confidence[0])
        messages.heading(tr("{name} · {confidence} confidence", name=name, confidence=confidence))
        if Labelling(answers, threshold).counts()[Status.AUTOMATIC]:
            status = tr("In a file, this text would be labelled automatically.")
        elif answers.novelty[0] == 1:
            status = tr("In a file, this text would be marked for review, since no training row has any of its words.")
        else:
            status = tr("In a file, this text would be marked for review.")
        messages.caption(status)
        if rule := _DECISION_RULES.get(answers.target):
            always = in_use.saved.model.at_least_one and tr(
                "If no label is above its threshold, the likeliest is given."
            )
            messages.caption(f"{rule} {always}" if always else rule)
        order = _classes_to_draw(answers.prediction, probabilities)
        figure = likeliest_classes(classes, probabilities, colours_for(answers.prediction), order)
        layout.chart(figure, "typed-probabilities", tr("The likeliest classes"), displayModeBar=False)


def _classes_to_draw(answer: Labels, probabilities: Floats) -> Ints:
    """Returns the classes of the answer and the likeliest others, or a whole scale."""
    order = display_order(probabilities, answer.ordered)
    return order if answer.ordered else order[(np.arange(len(order)) < _LIKELIEST) | answer.membership[0, order]]


def _file_to_label(saved: SavedModel) -> tuple[Corpus, Original | None, WaitingFile] | None:
    """Draws the uploader, or the controls that change how the uploaded file is read. Returns the file once it is."""
    if (upload := session.workspace().saved(_FILE_SHELF).get(_FILE_KEY)) is None:
        help_text = tr("Any format that the Corpus page reads: CSV, Excel, JSON, text, documents, or a zip of them.")
        options: dict[str, Any] = {"help": help_text, "max_upload_size": session.upload_megabytes()}
        label = tr("File to label")
        st.file_uploader(label, key=_FILE_SHELF, on_change=_keep_file, accept_multiple_files=True, **options)
        if problem := st.session_state.pop(_PROBLEM_KEY, None):
            messages.problem(problem)
        return None
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    attempt: ImportAttempt | None = jobs.obtain(reading_task(upload, saved.text_columns, _overrides(saved)))
    with toolbar:
        if attempt and attempt.origin.columns:
            chosen = attempt.corpus.text_columns if attempt.corpus else ()
            controls.choices(tr("Text column"), _TEXT_COLUMNS_KEY, attempt.origin.columns, chosen)
        is_long = attempt and attempt.corpus and (saved.passages or has_long_documents(attempt.corpus))
        if is_long or session.workspace().settings.get(_UNIT_KEY) == _PASSAGE:
            units = {"document": tr("Document"), _PASSAGE: tr("Passage")}
            controls.choice(tr("Label each"), _UNIT_KEY, units, width=140)
        if attempt:
            with st.popover(tr("File format"), icon=":material/tune:"):
                format_boxes(attempt.origin, "predict-format", _read_again)
        help_text = tr("Removes this file and its predictions.")
        st.button(tr("Another file"), icon=":material/close:", on_click=_remove_file, help=help_text)
    if attempt and attempt.problem:
        messages.problem(attempt.problem)
    if attempt is None or attempt.corpus is None:
        return None
    reading = ReadOptions(**attempt.origin.overrides)
    original = Original.of(upload.file_names, attempt.origin.found, upload.files, reading, with_empty_rows=True)
    return attempt.corpus, None if reading.passages else original, WaitingFile(upload, attempt.origin.overrides)


def _overrides(saved: SavedModel) -> dict[str, Any]:
    settings = session.workspace().settings
    split = {"passages": saved.passages or str(USUAL_WORDS)} if settings.get(_UNIT_KEY) == _PASSAGE else {}
    return settings.get(_FORMAT_KEY, {}) | split | {"text_columns": tuple(settings.get(_TEXT_COLUMNS_KEY, []))}


def _read_again(overrides: dict[str, Any]) -> None:
    """Stores another file format. It may give other columns, so the choice of text column is dropped."""
    session.workspace().settings.forget(_TEXT_COLUMNS_KEY)
    session.workspace().settings.set(_FORMAT_KEY, {key: overrides[key] for key in overrides if key != "passages"})


def _keep_file() -> None:
    if uploads := st.session_state[_FILE_SHELF]:
        try:
            upload = Upload.of([InputFile(upload.name, upload.getvalue()) for upload in uploads])
            session.workspace().saved(_FILE_SHELF).put(_FILE_KEY, upload)
        except InputError as error:
            st.session_state[_PROBLEM_KEY] = error.message


def _remove_file() -> None:
    workspace, board = session.workspace(), session.board()
    workspace.settings.forget(_FILE_SETTINGS)
    workspace.saved(_FILE_SHELF).clear()
    for shelf in (READINGS_SHELF, FILE_ANSWERS_SHELF):
        for job in board.jobs_of(workspace, shelf):
            board.dismiss(job)
        workspace.cached(shelf).clear()
