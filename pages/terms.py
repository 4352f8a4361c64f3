from textlab.ui import layout
from textlab.ui.terms.views import views

layout.header("Terms", "Count, weigh and compare words and phrases. Click any term to read it in context.")
views(layout.require_corpus())
