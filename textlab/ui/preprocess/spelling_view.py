"""The corrections made, any of which can be vetoed."""

import streamlit as st

from textlab.core import Recipe, Steps
from textlab.core.literal import counted
from textlab.preprocess.effects import Effects
from textlab.preprocess.methods import SPELLING
from textlab.ui import layout, messages
from textlab.ui.preprocess import editing

_MOST_LISTED = 5000


def spelling_view(preparation: Steps, effects: Effects) -> None:
    corrections = effects.corrections
    if vetoed := editing.current(SPELLING).settings["vetoed"]:
        messages.caption(f"{counted(len(vetoed), 'word')} vetoed; see “Never correct” under Word forms.")
    if corrections.is_empty():
        messages.notices(["No word was corrected."])
        return
    cut = f" The commonest {_MOST_LISTED:,} are listed." if len(corrections) > _MOST_LISTED else ""
    made = counted(int(corrections["times"].sum()), "correction")
    messages.caption(f"{made}. Tick the wrong ones and veto them; frequent ones are often jargon.{cut}")
    event = st.dataframe(
        corrections.head(_MOST_LISTED).rename(str.capitalize),
        key=f"corrections-{Recipe(preparation).digest}",
        hide_index=True,
        on_select="rerun",
    )
    ticked = [corrections["typed"][row] for row in event["selection"]["rows"]]
    with st.container(horizontal=True):
        st.button("Veto", disabled=not ticked, on_click=editing.extend, args=(SPELLING, "vetoed", ticked))
        layout.table_download(lambda: corrections, "corrections")
