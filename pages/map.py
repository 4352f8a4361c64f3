from textlab.ui import layout

layout.header("Map", "")
layout.require_corpus()
