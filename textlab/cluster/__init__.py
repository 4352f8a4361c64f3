"""Grouping documents without their labels, and describing the groups."""
