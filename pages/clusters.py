from textlab.ui import layout

layout.header("Clusters", "")
layout.require_corpus()
