"""A method's formula, strengths and limits."""

import streamlit as st

from textlab.core import Method
from textlab.core.literal import for_html


def formula_and_merits(method: Method) -> None:
    if method.formula:
        st.latex(method.formula)
    strengths, limits = st.columns(2, gap="medium")
    strengths.html(f"<b>Strengths</b><br>{for_html(method.strengths)}")
    limits.html(f"<b>Limits</b><br>{for_html(method.limits)}")
