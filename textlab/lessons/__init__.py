"""The course: each lesson's text, and the experiments behind it."""
