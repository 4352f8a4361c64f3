"""The Tagging page."""
