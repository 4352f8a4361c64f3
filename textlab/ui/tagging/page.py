"""The Word tagging page: the data and settings, the scores, and one view of the model."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import streamlit as st

from textlab.core import Step
from textlab.core.digest import digest
from textlab.core.escaping import numbered_repeats
from textlab.core.messages import tr, tr_plural
from textlab.jobs import tagging as work
from textlab.storage.model_files import model_bytes
from textlab.tagging.evaluation import TaggingRun, estimated_seconds
from textlab.tagging.method import CRF
from textlab.tagging.sources import TaggedData, TaggedFiles, title_of
from textlab.tagging.tagger import Tagger
from textlab.ui.components import controls, forms, jobs, layout, messages, session
from textlab.ui.tagging import model, scores, sources, state
from textlab.ui.tagging.state import ShownTagger

_SHOWN_TOKENS = 60


def tagging_page() -> None:
    st.html(Path(__file__).with_name("style.css"))
    with st.container():
        sources.status()
    workspace = session.workspace()
    if not (entries := work.entries(workspace)):
        sources.sources(side_by_side=True)
        return
    side, main = layout.settings_and_result()
    with side, st.container():
        shown_key = _menu(entries)
    kept = workspace.saved(work.SHELF).get(shown_key)
    if shown_key.startswith(work.DATA):
        files, data = kept
        with side:
            step, seed = _data_and_settings(work.settings_of(shown_key), files, data)
        with main:
            shown = _trained(shown_key, files, data, step, seed)
    else:
        _, key, tagger = kept
        shown = ShownTagger(key, tagger)
        with side:
            _opened_card(tagger)
    with side:
        if shown:
            _save_button(shown.tagger)
        with st.popover(
            tr("Load data or a model"), icon=":material/upload_file:", width="stretch", key=sources.menu_key()
        ):
            messages.caption(tr("The files that you have loaded stay in the project."))
            sources.sources(side_by_side=False)
        _remove_button(shown_key, entries[shown_key])
    if shown:
        with main:
            _result(shown)


def _menu(entries: dict[str, work.Entry]) -> str:
    """Returns the key of the file to show. With only one there is no menu."""
    if len(entries) == 1:
        messages.heading(title_of(next(iter(entries.values())).name))
        return next(iter(entries))
    titles = {
        key: str(title_of(entry.name)) if key.startswith(work.DATA) else tr("Model: {name}", name=entry.name)
        for key, entry in entries.items()
    }
    # Format 1 stored the words of the menu.
    default = work.OPENED if session.workspace().settings.get(work.SHOWN_KEY) == "From a file" else None
    return controls.choice(tr("Show"), work.SHOWN_KEY, numbered_repeats(titles), default)


def _remove_button(key: str, entry: work.Entry) -> None:
    with st.popover(tr("Remove"), icon=":material/delete:", type="tertiary", key=f"remove-{digest(repr(entry))}"):
        messages.heading(tr("Remove “{name}” from this project?", name=title_of(entry.name)))
        if key.startswith(work.DATA):
            st.write(tr("Its test file and the model that was trained on it are removed too."))
        st.button(
            tr("Remove permanently"), key="tagging-remove", on_click=work.remove, args=(session.workspace(), entry)
        )


def _data_and_settings(key: str, files: TaggedFiles, data: TaggedData) -> tuple[Step, int]:
    sizes = [
        tr_plural("{count:,} sentence", "{count:,} sentences", len(data.train)),
        tr_plural("{count:,} token", "{count:,} tokens", len(data.train.tokens)),
    ]
    tested = None
    if data.test is not None:
        tested = tr_plural(
            "Tested on {name}, which has {count:,} sentence.",
            "Tested on {name}, which has {count:,} sentences.",
            len(data.test),
            name=files.test_name,
        )
    state.caption(tr("{facts}.", facts=sizes), tested, str(files.credit) if files.credit else None)
    main, advanced = st.container(), st.expander(tr("Advanced"))
    with main:
        step = forms.step_form(CRF.step(), key, advanced, hide=() if data.train.extra_columns else ("columns",))
    with advanced:
        seed = forms.seed_input(key) if data.test is None else 0
    with st.expander(tr("Columns and test file")):
        messages.caption(_how_read(data))
        sources.reading_options(files, "loaded")
        sources.test_file(files)
    return step, seed


def _how_read(data: TaggedData) -> str:
    facts: list[object] = [data.read_as]
    if extra := data.train.extra_columns:
        facts.append(tr_plural("{count} extra column", "{count} extra columns", extra))
    return tr("How the file was read: {facts}.", facts=facts)


def _trained(data_key: str, files: TaggedFiles, data: TaggedData, step: Step, seed: int) -> ShownTagger | None:
    with st.container():
        found = _run(data_key, data, step, seed)
    if found is None:
        return None
    key, run = found
    return ShownTagger(key, run.tagger, data.train, run.held_out, files.example)


def _run(data_key: str, data: TaggedData, step: Step, seed: int) -> tuple[str, TaggingRun] | None:
    """Returns the run for these settings. While a slow one waits for its button, returns the one before."""
    workspace, task = session.workspace(), work.training_task(data_key, data, step, seed)
    if (kept := work.kept_run(workspace, data, data_key)) and kept[0] == task.key:
        _other_jobs(task.key)
        return kept
    seconds = estimated_seconds(data, step)
    button = tr("Train") if seconds > jobs.EXTRA_UNASKED_SECONDS else None
    run = jobs.obtain(task, button=button)
    running = _other_jobs(task.key)
    if run is not None:
        return task.key, work.keep_run(data_key, task.key, workspace, run)
    if not button:
        return None
    if not running:
        messages.caption(
            tr("This takes {duration}. You can use other pages meanwhile.", duration=jobs.duration(seconds))
        )
        if not kept:
            _first_sentence(data)
    if kept:
        layout.other_settings_warning()
    return kept


def _first_sentence(data: TaggedData) -> None:
    """Shows the first sentence, so that the user notices a wrong column before waiting for training."""
    state.caption(_how_read(data), tr("If this first sentence looks wrong, open “Columns and test file”."))
    state.token_row(data.train.tokens.select("word", "tag").head(min(data.train.offsets[1], _SHOWN_TOKENS)))


def _other_jobs(key: str) -> bool:
    """Shows jobs that began with earlier settings, so they can be cancelled. Returns whether any job is running."""
    running = jobs.active(work.RUNS_SHELF)
    for job in running:
        if job.key != key:
            jobs.progress_panel(job)
    return bool(running)


def _opened_card(tagger: Tagger) -> None:
    trained = tr_plural(
        "Trained on {count:,} different sentence of {name}.",
        "Trained on {count:,} different sentences of {name}.",
        len(tagger.learned),
        name=title_of(tagger.data_name),
    )
    if (score := tagger.held_out_f1) is None:
        messages.caption(trained)
    elif tagger.has_spans:
        state.caption(trained, tr("Its held-out F1 was {score:.1%}.", score=score), scores.segmentation_note(tagger))
    else:
        state.caption(
            trained, tr("Its held-out accuracy was {score:.1%}.", score=score), scores.segmentation_note(tagger)
        )


def _save_button(tagger: Tagger) -> None:
    st.download_button(
        tr("Save the model"),
        lambda: model_bytes(tagger),
        "crf.textlab",
        icon=":material/download:",
        on_click="ignore",
        width="stretch",
    )


def _result(shown: ShownTagger) -> None:
    views: dict[str, tuple[str, Callable[[ShownTagger], None]]] = {"try-it": (tr("Try it"), model.typed_view)}
    if shown.held_out:
        scores.headline(shown.tagger, shown.held_out)
        views["scores"] = tr("Scores"), scores.types_view
        views["mistakes"] = tr("Mistakes"), scores.mistakes_view
    views["tag-the-corpus"] = tr("Tag the corpus"), model.corpus_view
    views["transitions"] = tr("Transitions"), model.transitions_view
    views["features"] = tr("Features"), model.features_view
    _, view = views[controls.view("tagging.view", {name: title for name, (title, _) in views.items()})]
    if shown.tagger.with_columns and view not in (model.typed_view, model.corpus_view):
        label = tr("Show the model that also reads the extra columns")
        shown = replace(shown, with_columns=controls.remembered(st.toggle, label, "tagging.with-columns", False))
    view(shown)
