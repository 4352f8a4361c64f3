"""The one file format: a zip with a versioned JSON manifest and checksummed, data-only attachments."""

import hashlib
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from polars.exceptions import PanicException

from textlab import __version__
from textlab.core import InputError, Message
from textlab.core.digest import digest
from textlab.storage.codec import Decoder, Encoder
from textlab.storage.migrations import migrated

FORMAT = "textlab"
PROJECT_FORMAT = "textlab-project"
FORMAT_VERSION = 2
MANIFEST = "manifest.json"
MAX_UNPACKED_BYTES = 4 * 2**30
ANY_SIZE = 2**60
"""For a file that TextLab wrote here itself."""

_OTHER_KIND = {
    FORMAT: Message("It is a model file, not a project. Load it on the Predict or the Word tagging page."),
    PROJECT_FORMAT: Message("It is a project file, not a model. Open it on the Projects page."),
}
_MEMORY_PER_JSON_BYTE = 16


class ArchiveWriter:
    def __init__(self, archive: zipfile.ZipFile, kind: str) -> None:
        self._archive, self._kind = archive, kind
        self.checksums: dict[str, str] = {}

    def add(self, member: str, content: bytes) -> str:
        self.checksums[member] = hashlib.sha256(content).hexdigest()
        self._archive.writestr(member, content)
        return member

    def finish(self, content: Any) -> None:
        content = json.loads(json.dumps(content))  # So that the digest is of exactly what a reader will see.
        heading = {"format": self._kind, "version": FORMAT_VERSION, "written_by": f"TextLab {__version__}"}
        body = {"digest": digest(content, self.checksums), "attachments": self.checksums, "content": content}
        self._archive.writestr(MANIFEST, json.dumps(heading | body))


class ArchiveReader:
    """Reads only what the manifest lists, and never more than `most_bytes` in all."""

    def __init__(self, archive: zipfile.ZipFile, kind: str, name: str, most_bytes: int) -> None:
        self._archive, self._name, self._most_bytes = archive, name, most_bytes
        self._spent = 0
        self.unpacked_bytes = sum(member.file_size for member in archive.infolist())
        self._check_size(self.unpacked_bytes)
        self.spend(_MEMORY_PER_JSON_BYTE * archive.getinfo(MANIFEST).file_size)
        manifest = json.loads(self._read(MANIFEST))
        if manifest["format"] != kind:
            raise InputError(
                Message("“{name}” cannot be opened here. {cause}", name=name, cause=_OTHER_KIND[manifest["format"]])
            )
        self.version: int = manifest["version"]
        if self.version > FORMAT_VERSION:
            raise InputError(
                Message(
                    "“{name}” was saved by a newer TextLab (format {version}). Upgrade TextLab to open it.",
                    name=name,
                    version=self.version,
                )
            )
        self.content, self.checksums, self.digest = manifest["content"], manifest["attachments"], manifest["digest"]
        if digest(self.content, self.checksums) != self.digest:
            raise ValueError("altered manifest")
        if sorted(archive.namelist()) != sorted([MANIFEST, *self.checksums]):
            raise ValueError("members added or taken away")

    def attachment(self, member: str) -> bytes:
        self.spend(self._archive.getinfo(member).file_size)
        data = self._read(member)
        if hashlib.sha256(data).hexdigest() != self.checksums[member]:
            raise ValueError("altered attachment")
        return data

    def spend(self, size: int) -> None:
        self._spent += max(size, 0)
        self._check_size(self._spent)

    def _check_size(self, size: int) -> None:
        if size > self._most_bytes:
            limit = f"{self._most_bytes >> 30} GB" if self._most_bytes % 2**30 == 0 else f"{self._most_bytes >> 20} MB"
            raise InputError(
                Message(
                    "“{name}” unpacks to more than {limit}, which is more than TextLab opens.",
                    name=self._name,
                    limit=limit,
                )
            )

    def _read(self, member: str) -> bytes:
        """Only for these two methods, and only given a length, does zipfile stop at the stated size."""
        info = self._archive.getinfo(member)
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("another compression")
        with self._archive.open(info) as stream:
            return stream.read(info.file_size)


@contextmanager
def writing_archive(file: BinaryIO, kind: str, compress: bool) -> Iterator[ArchiveWriter]:
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        yield ArchiveWriter(archive, kind)


@contextmanager
def reading_archive(file: BinaryIO | Path, kind: str, name: str, most_bytes: int) -> Iterator[ArchiveReader]:
    """Whatever goes wrong inside becomes one sentence, in which the file is called `name`."""
    try:
        with zipfile.ZipFile(file) as archive:
            yield ArchiveReader(archive, kind, name, most_bytes)
    except InputError:
        raise
    except (Exception, PanicException) as error:  # Damaged bytes can surface as any error of any library.
        if isinstance(error, OSError) and error.filename:
            raise InputError(
                Message(
                    "“{name}” could not be opened ({cause}). Check its name and folder.",
                    name=name,
                    cause=error.strerror,
                )
            ) from error
        raise InputError(
            Message("“{name}” is damaged or was not saved by TextLab. Save it again from TextLab.", name=name)
        ) from error


def write_archive(file: BinaryIO, value: Any, *, compress: bool = False) -> None:
    with writing_archive(file, FORMAT, compress) as writer:
        encoder = Encoder(lambda extension, content: writer.add(f"{len(writer.checksums)}.{extension}", content))
        writer.finish(encoder.encode(value))


def read_archive(file: BinaryIO | Path, name: str, most_bytes: int = MAX_UNPACKED_BYTES) -> Any:
    """`name` is what error messages call the file."""
    with reading_archive(file, FORMAT, name, most_bytes) as reader:
        return Decoder(reader.attachment, reader.digest, reader.spend).decode(migrated(reader.content, reader.version))
