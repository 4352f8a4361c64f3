"""The Word tagging page."""
