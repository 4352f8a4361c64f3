from textlab.ui import layout

layout.header("Preprocess", "")
layout.require_corpus()
