from textlab.evaluate.splits import usable_rows
from textlab.ui import layout
from textlab.ui.train.page import train_page

layout.header("Train", "Teach a model your labels, and test it on rows that it has never seen.")
corpus = layout.require_corpus()
usable_rows(corpus)
train_page(corpus)
