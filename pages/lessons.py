from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.lessons.page import lessons_page

layout.header(tr("A course in text mining. Each topic has an idea, a question and a live experiment."))
lessons_page()
