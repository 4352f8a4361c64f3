from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.corpus.page import corpus_page

layout.header(tr("Your corpus is the set of texts that every other page works on."))
corpus_page()
