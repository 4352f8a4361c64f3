"""Hands freed memory back to the system."""

import ctypes
import platform


def release_freed_memory() -> None:
    """glibc keeps the working arrays of a large count, several hundred megabytes, until it is asked for them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
