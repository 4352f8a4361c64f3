from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.embeddings.page import embeddings_page

layout.header(tr("Turn words and documents into vectors, so that similar meanings are close together."))
embeddings_page()
