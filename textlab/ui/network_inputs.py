"""The inputs for where a network's word vectors and synonyms come from. Only those that apply are shown."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.classify.neural_params import AUGMENT, DIMENSIONS, SPARE_WORDS, THESAURUS, VARIANT, reads_vectors
from textlab.core import Step
from textlab.core.literal import numbered_repeats
from textlab.embeddings import library
from textlab.embeddings.params import VECTORS
from textlab.jobs import pretrained
from textlab.neural import sizing
from textlab.ui import controls, jobs, messages, navigation, session

_UPLOAD_KEY = "thesaurus-file"
_VARIANTS = {
    sizing.RANDOM: "rand: from nothing",
    sizing.STATIC: "static: frozen",
    sizing.NON_STATIC: "non-static: tuned",
    sizing.MULTICHANNEL: "multichannel: both",
}


def sources_form(step: Step, key: str, main: DeltaGenerator, augmentation: DeltaGenerator) -> tuple[Step, list[str]]:
    """The step with these choices, and the names of the settings that need no further input."""
    key = f"{key}.{step.method.id}"
    if VARIANT.name in step.settings:
        param = step.method.param(VARIANT.name)
        with main:
            options = {"format_func": _VARIANTS.get, "help": param.help}
            step = step.updated(variant=controls.choice("Word vectors", f"{key}.variant", param.choices, **options))
    with augmentation:
        limits = dict(zip(("min_value", "max_value"), map(int, AUGMENT.bounds or ()), strict=True))
        copies = controls.remembered(st.number_input, AUGMENT.title, f"{key}.augment", 0, help=AUGMENT.help, **limits)
        if copies:
            step = step.updated(augment=copies, thesaurus=_thesaurus_input(f"{key}.thesaurus"))
    if reads_vectors(step.settings):
        with augmentation if step.settings.get(VARIANT.name, sizing.RANDOM) == sizing.RANDOM else main:
            step = step.updated(vectors=_vectors_input(f"{key}.vectors"))
    unused = DIMENSIONS if sizing.starts_pretrained(step.settings) else SPARE_WORDS
    return step, [param.name for param in (VARIANT, AUGMENT, THESAURUS, VECTORS, unused)]


def _vectors_input(key: str) -> str:
    names = list(pretrained.listed(session.workspace()))
    help_text = "Pretrained vectors that you have loaded on the Embeddings page, or word2vec on the training rows."
    chosen = _loaded_or_not("Vectors from", key, names, "The training rows", help_text)
    if not names:
        navigation.link("embeddings", "Load pretrained ones")
    return chosen


def _thesaurus_input(key: str) -> str:
    workspace = session.workspace()
    chosen = _loaded_or_not(THESAURUS.title, key, pretrained.thesauri(workspace), "Neighbouring words", THESAURUS.help)
    if chosen:
        st.button(
            "Remove this thesaurus", type="tertiary", on_click=pretrained.remove_thesaurus, args=(workspace, chosen)
        )
    help_text = "LibreOffice's MyThes .dat file, or a CSV or Excel table with a word and its synonyms on each row."
    most = session.upload_megabytes()
    st.file_uploader("Load a thesaurus", key=_UPLOAD_KEY, on_change=_read_upload, help=help_text, max_upload_size=most)
    for job in session.board().jobs_of(workspace, pretrained.READING_SHELF):
        if job.active:
            jobs.progress_panel(job)
        else:
            jobs.ending(job)
    if not chosen:
        messages.caption("Neighbours are used alike, but may be opposites: read the preview.")
    return chosen


def _loaded_or_not(label: str, key: str, names: list[str], neither: str, help_text: str) -> str:
    titles = numbered_repeats({name: library.title_of(name) for name in names} | {"": neither})
    # The newest is in the key, so that loading one also chooses it.
    key = f"{key}.{library.digest_of(names[0])[:8]}" if names else key
    return controls.choice(label, key, list(titles), format_func=titles.get, help=help_text)


def _read_upload() -> None:
    for job in session.board().jobs_of(session.workspace(), pretrained.READING_SHELF):
        session.board().dismiss(job)
    if upload := st.session_state[_UPLOAD_KEY]:
        jobs.start(pretrained.thesaurus_task(upload.name, upload.getvalue()))
