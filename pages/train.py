from textlab import catalog
from textlab.core import Stage
from textlab.evaluate.splits import usable_rows
from textlab.ui import forms, layout, messages, session
from textlab.ui.train.run_panel import run_panel
from textlab.ui.train.split_form import split_form

layout.header("Train", "Teach a model your labels, and test it on rows that it has never seen.")
corpus = layout.require_corpus()
usable_rows(corpus)
settings, result = layout.settings_and_result()
with settings:
    method = forms.method_picker("Model", "train.model", catalog.of_stage(Stage.CLASSIFY))
    messages.caption(method.summary)
    split = split_form(corpus)
    recipe = forms.recipe_form(method.step(), "train", session.preparation())
with result:
    run_panel(corpus, recipe, split)
