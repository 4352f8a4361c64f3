from textlab.ui import layout

layout.header("Tagging", "")
