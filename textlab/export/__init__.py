"""A run as a report, a script or a command."""
