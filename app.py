"""TextLab's Streamlit entry point: `streamlit run app.py`, or `textlab`."""

import streamlit as st

from textlab.ui.server import app_options
from textlab.ui.shell import shell

# Streamlit finds the app by looking for this call in this file.
app = st.App(shell, **app_options())
