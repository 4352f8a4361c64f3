from textlab.core.messages import tr
from textlab.ui.components import layout
from textlab.ui.predict.page import predict_page

layout.header(tr("Label new texts with a model, see which answers to trust, and count the classes."))
predict_page()
