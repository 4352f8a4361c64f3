"""The Lessons page: one renderer for every lesson."""
