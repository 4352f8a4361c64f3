from textlab.ui import controls, layout, session
from textlab.ui.predict import labelling
from textlab.ui.predict.model_choice import model_choice

layout.header("Predict", "Label new texts with a model, and save it as a file to use again.")
settings, result = layout.settings_and_result()
with settings:
    in_use = model_choice()
with result:
    if in_use:
        layout.recipe_line(in_use.saved.model.recipe)
        if controls.view("predict.view", ["Type a text", "Label a file"]) == "Type a text":
            labelling.typed_text(in_use)
        else:
            labelling.uploaded_file(in_use)
    elif session.workspace().corpus is None:
        layout.require_corpus()
