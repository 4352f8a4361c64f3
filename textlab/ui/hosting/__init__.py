"""The Classroom page, on which the host of a class manages the server."""
