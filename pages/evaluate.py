from textlab.ui import layout

layout.header("Evaluate", "")
layout.require_corpus()
