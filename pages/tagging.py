from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.tagging.page import tagging_page

layout.header(
    tr(
        "Mark the names, phrases or parts of speech inside each text. "
        "To give whole texts a category, use the Label page."
    )
)
tagging_page()
