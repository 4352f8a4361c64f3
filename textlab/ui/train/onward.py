"""From a run on the Train page to the same run on Evaluate or Predict."""

import streamlit as st

from textlab.ui import navigation
from textlab.ui.evaluate.subject import show_run
from textlab.ui.predict.model_choice import use_run


def onward_links(key: str, evaluate: str = "See where it goes wrong", predict: str = "Label new texts") -> None:
    with st.container(horizontal=True):
        for page, label, choose in (("evaluate", evaluate, show_run), ("predict", predict, use_run)):
            if st.button(label, icon=":material/arrow_forward:", icon_position="right"):
                choose(key)
                st.switch_page(navigation.page(page))
