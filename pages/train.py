from textlab import catalog
from textlab.core import Stage
from textlab.evaluate.splits import usable_rows
from textlab.ui import controls, forms, layout, messages, session
from textlab.ui.train.comparison_panel import comparison_panel
from textlab.ui.train.run_panel import run_panel
from textlab.ui.train.split_form import split_form

layout.header("Train", "Teach a model your labels, and test it on rows that it has never seen.")
corpus = layout.require_corpus()
usable_rows(corpus)
settings, result = layout.settings_and_result()
with settings:
    one_model = controls.view("train.view", ["One model", "Compare all"]) == "One model"
    if one_model:
        method = forms.method_picker("Model", "train.model", catalog.of_stage(Stage.CLASSIFY))
        messages.caption(method.summary)
        split = split_form(corpus)
        recipe = forms.recipe_form(method.step(), "train", session.preparation())
    else:
        messages.caption("Runs every model that is quick on this corpus, at its defaults, on the same rows.")
        split = split_form(corpus)
with result:
    if one_model:
        run_panel(corpus, recipe, split)
    else:
        comparison_panel(corpus, split)
