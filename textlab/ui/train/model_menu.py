"""Choosing a model: the few that most people need, and the rest under "More models"."""

import streamlit as st

from textlab.classify.methods import FAMILIES, METHODS, MOST_NEEDED
from textlab.core import Method
from textlab.ui import forms, session

KEY = "train.model"
_OPEN_KEY = "more-models"


def model_menu() -> Method:
    chosen = session.workspace().settings.get(KEY)
    others = [method for method in METHODS if method not in MOST_NEEDED]
    method = forms.method_picker("Model", KEY, [*MOST_NEEDED, *(other for other in others if other.name == chosen)])
    with st.popover("More models", key=_OPEN_KEY, on_change="rerun", width="stretch"):
        families = st.container(horizontal=True, gap="medium", key="model-families", width=470)
        for title, family in FAMILIES.items():
            with families.container(gap=None, width="content"):
                st.markdown(f"**{title}**")
                for other in (other for other in family if other in others):
                    st.button(other.title, key=f"choose-{other.id}", type="tertiary", on_click=_choose, args=(other,))
    return method


def _choose(method: Method) -> None:
    session.workspace().settings.set(KEY, method.name)
    st.session_state[_OPEN_KEY] = False
