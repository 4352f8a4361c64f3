from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.projects.page import projects_page

layout.header(tr("A project holds a corpus with its settings, label edits, runs and models. It is saved as you work."))
projects_page()
