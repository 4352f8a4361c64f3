from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.homework.page import homework_page

layout.header(tr("Work out each lesson's methods by hand. Everyone gets different numbers."))
homework_page()
