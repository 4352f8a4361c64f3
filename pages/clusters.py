from textlab.core.messages import tr
from textlab.ui.clusters.page import clusters_page
from textlab.ui.components import layout

layout.header(tr("Groups of similar documents, found without their labels."))
clusters_page()
