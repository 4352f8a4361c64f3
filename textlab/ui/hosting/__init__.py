"""Serving a class: the address, the passphrase and the host's page."""
