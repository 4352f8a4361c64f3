"""Opening a file that the user has named."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textlab.core.errors import InputError


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"“{path}” could not be opened ({error.strerror}); check its name and folder.") from error
