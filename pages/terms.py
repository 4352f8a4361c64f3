from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.terms.page import terms_page

layout.header(tr("Count, weigh and compare words and phrases. Click any term to read it in context."))
terms_page()
