"""What augmentation would make of a few rows."""

import streamlit as st

from textlab.classify.neural_params import AUGMENT, THESAURUS
from textlab.core import Corpus, Recipe
from textlab.core.digest import digest
from textlab.core.literal import for_html
from textlab.embeddings.params import VECTORS
from textlab.jobs.pretrained import supplies_for
from textlab.jobs.task import Task
from textlab.neural.preview import Example, preview
from textlab.ui import jobs, messages, session

_SHELF = "augmentation-previews"


def augmentation_preview(corpus: Corpus, recipe: Recipe) -> None:
    settings = recipe.all_steps()[-1].settings
    if not settings.get(AUGMENT.name):
        return
    preparation, thesaurus = Recipe(recipe.steps[:-1], recipe.seed), settings[THESAURUS.name]
    vectors = "" if thesaurus else settings[VECTORS.name]
    key = digest(corpus.text_digest, corpus.labels.checked.digest, preparation.digest, thesaurus, vectors)
    supplies = tuple(supplies_for(session.workspace(), [recipe]))
    task = Task("Finding synonyms", _SHELF, key, preview, (corpus, preparation, thesaurus, vectors), supplies)
    with st.container(border=True):
        messages.heading("Preview of the augmentation")
        own = "" if thesaurus or vectors else " It learns its neighbours from the training rows alone."
        messages.caption(f"Training draws its own changes, in training rows only.{own}")
        if examples := jobs.obtain(task, button=None if thesaurus or vectors else "Preview"):
            st.html(f'<div class="tl-document tl-preview">{"".join(_line(corpus, each) for each in examples)}</div>')


def _line(corpus: Corpus, example: Example) -> str:
    position, pieces = example
    body = "".join(
        for_html(old) if new is None else f"<del>{for_html(old)}</del><mark>{for_html(new)}</mark>"
        for old, new in pieces
    )
    return f"<p><small>Row {corpus.rows[position]:,}</small>{body}</p>"
