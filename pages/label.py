from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.label.page import label_page

layout.header(tr("Name your categories, check what a model makes of them, and take away a labelled file."))
label_page()
