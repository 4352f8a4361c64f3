import streamlit as st

from textlab.ui import layout
from textlab.ui.projects import arrivals, listing, opening

arrivals.follow()
layout.header("Projects", "Each holds a corpus with its settings, label edits, runs and models, saved as you work.")
listing.new_button()
arrivals.announce()
listing.project_list()
with st.container(width=620):
    opening.file_opener()
