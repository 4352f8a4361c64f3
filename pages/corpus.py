from textlab.ui import layout

layout.header("Corpus", "")
layout.require_corpus()
