"""From a run on the Train page to the same run on Evaluate or Predict."""

import streamlit as st

from textlab.ui import navigation, session
from textlab.ui.evaluate.subject import show_run
from textlab.ui.predict.model_choice import use_run


def onward_links(
    key: str,
    evaluate: str = "See where it goes wrong",
    predict: str = "Label new texts",
    inside: tuple[str, str] | None = None,
) -> None:
    """`inside` is a third link's label, and the view of Evaluate that it opens."""
    links = [("evaluate", evaluate, ""), *([("evaluate", *inside)] if inside else []), ("predict", predict, "")]
    with st.container(horizontal=True):
        for page, label, view in links:
            if st.button(label, icon=":material/arrow_forward:", icon_position="right"):
                (show_run if page == "evaluate" else use_run)(key)
                if view:
                    session.workspace().settings.set("evaluate.view", view)
                st.switch_page(navigation.page(page))
