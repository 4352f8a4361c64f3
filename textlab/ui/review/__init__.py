"""The Review labels page, and the control that labels a group of documents on other pages."""
