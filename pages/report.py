from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.report.page import report_page

layout.header(tr("Take your findings away, as a web page or a Word document, with the methods written."))
report_page()
