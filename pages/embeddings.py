from textlab.ui import layout

layout.header("Embeddings", "")
layout.require_corpus()
