from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.hosting.page import hosting_page

layout.header(tr("See how people join this server, choose what they can use, and set their limits."))
hosting_page()
