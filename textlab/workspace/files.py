"""Writes that either finish or leave the old file as it was."""

import errno
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textlab.core import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the name `path` only once it is whole and on disk."""
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        remedy = "free some space and try again" if error.errno == errno.ENOSPC else "check the folder and try again"
        raise InputError(f"“{path}” could not be written ({error.strerror}); {remedy}.") from error
    finally:
        if draft.exists():
            draft.unlink()
