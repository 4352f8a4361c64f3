"""Editing labels, and finding the rows that most need a person."""
