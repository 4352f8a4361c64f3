"""One word in several sentences: its static vector beside the biLM's and a transformer's."""

import numpy as np
import streamlit as st

from textlab.core import Floats, InputError
from textlab.core.digest import digest
from textlab.core.literal import for_html
from textlab.embeddings import in_context
from textlab.embeddings.exploring import similarities
from textlab.embeddings.in_context import Use
from textlab.embeddings.methods import BILM, ENCODER
from textlab.embeddings.params import ENCODER_NAME
from textlab.embeddings.vectors import unit_length
from textlab.figures.embeddings import similarity_grid, vector_strips
from textlab.jobs.task import Task
from textlab.ui import controls, forms, jobs, layout, messages
from textlab.ui.embeddings import models, words
from textlab.ui.embeddings.models import Subject

MOST_SENTENCES = 8


def context_view(subject: Subject) -> None:
    left, right = st.columns([1, 2], gap="medium")
    with left:
        default = subject.embedding.listed.words[0]
        typed = (
            controls.remembered(st.text_input, "Word", subject.setting("word"), default, max_chars=100).strip()
            or default
        )
        chosen = subject.embedding.recipe.all_steps()[-1]
        if chosen.method != ENCODER:
            name = forms.param_input(
                ENCODER_NAME, f"{models.KEY}.{ENCODER.id}.{ENCODER_NAME.name}", ENCODER_NAME.default
            )
            chosen = ENCODER.step(model=name)
    with right:
        uses = _sentences(subject, typed)
    if len(uses) < 2:
        messages.notices([f"Write at least two sentences with “{typed}”, one on each line."])
        return
    st.html(f'<ol class="tl-uses">{"".join(map(_marked, uses))}</ol>')
    uses_key = digest([(use.sentence, use.start) for use in uses])
    static, recurrent, transformer = st.columns(3, border=True)
    with static:
        messages.heading("Static")
        messages.caption(f"{subject.embedding.recipe.method.title}, word alone.")
        if word := words.look_up(subject, typed):
            _draw(np.tile(word.vector, (len(uses), 1)), "static")
        else:
            words.unknown_word(subject, typed, subject.setting("word"))
    with recurrent:
        messages.heading("biLM")
        messages.caption("Trained on this corpus.")
        recipe = models.remembered_recipe(BILM, subject.exploring)
        if bilm := models.obtain_embedding(subject.corpus, recipe, subject.exploring):
            arguments = bilm.model_supply, uses
            _draw(
                jobs.obtain(Task("Reading", "bilm-uses", digest(bilm.key, uses_key), in_context.by_bilm, arguments)),
                "bilm",
            )
    with transformer:
        messages.heading("Transformer")
        messages.caption("The pretrained encoder.")
        task = Task(
            "Reading", "encoder-uses", digest(chosen.to_json(), uses_key), in_context.by_encoder, (chosen, uses)
        )
        try:
            _draw(jobs.obtain(task), "transformer")
        except InputError as error:
            messages.problem(error)
    messages.caption(
        "Each strip shows the first numbers of the word's vector in one sentence, and each grid the cosine similarity "
        "of two uses. A static vector never changes; a contextual one moves with the sense."
    )


def _sentences(subject: Subject, typed: str) -> list[Use]:
    word = words.look_up(subject, typed)
    positions, _ = subject.embedding.documents_with(word.text if word else typed)
    examples = "\n".join(in_context.example_sentences(subject.corpus, typed, positions))
    key = f"{subject.setting('sentences')}.{digest(typed.lower())[:8]}"
    help_text = "These come from the corpus. Try your own, with the word in different senses."
    text = controls.remembered(
        st.text_area, "Sentences, one on each line", key, examples, height=150, max_chars=4000, help=help_text
    )
    found = [in_context.find_use(typed, line.strip()) for line in text.splitlines() if line.strip()]
    uses = [use for use in found if use][:MOST_SENTENCES]
    if len(uses) < len(found):
        messages.caption(f"Only lines with the word count, and at most {MOST_SENTENCES} of them.")
    return uses


def _marked(use: Use) -> str:
    parts = use.sentence[: use.start], use.sentence[use.start : use.end], use.sentence[use.end :]
    return "<li>{}<mark>{}</mark>{}</li>".format(*map(for_html, parts))


def _draw(vectors: Floats | None, name: str) -> None:
    if vectors is None:
        return
    layout.chart(
        vector_strips(unit_length(vectors)), f"strips-{name}", "The vector in each sentence", displayModeBar=False
    )
    grid = similarity_grid([str(number + 1) for number in range(len(vectors))], similarities(vectors), 240)
    layout.chart(grid, f"uses-{name}", "Similarity of each pair of uses", displayModeBar=False)
