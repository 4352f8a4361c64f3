from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.preprocess.page import preprocess_page

layout.header(tr("Choose how text becomes tokens. What you set here applies on every page."))
preprocess_page()
