from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.map.page import map_page

layout.header(tr("Similar documents are close together."))
map_page()
