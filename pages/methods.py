from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.methods.page import methods_page

layout.header(tr("What each method does, when to choose it, and how long it takes."))
methods_page()
