from textlab.ui import layout

layout.header("Terms", "")
layout.require_corpus()
