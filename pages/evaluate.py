from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.evaluate.page import evaluate_page

layout.header(tr("Compare your models on rows that they have not seen, and find out where and why they make mistakes."))
evaluate_page()
