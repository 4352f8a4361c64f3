from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.train.page import train_page

layout.header(tr("Train a model on your labels, and test it on rows that it has never seen."))
train_page()
