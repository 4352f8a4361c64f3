from textlab.ui import layout

layout.header("Review labels", "")
