"""AppTest needs a script, and app.py hands Streamlit a callable."""

from textlab.ui.shell import shell

shell()
